package rules

import (
	"strconv"
	"strings"
	"time"
	// The verdict on a time zone must not depend on this machine.
	_ "time/tzdata"

	"github.com/robfig/cron/v3"
)

func jobRules() table {
	isManual := condition{holds: func(n *node) bool { return n.get("manualSelector").isTrue() }, reason: "when manualSelector is true"}
	notIndexed := unless("completionMode", "Indexed")
	return table{
		"batch.v1.Job": {
			each("metadata.name", checkJobName),
			each("spec", checkGeneratedSelector),
			each("spec", isManual.require("selector").check),
			each("spec", isManual.then(check(checkSelects)).check),
		},
		"batch.v1.JobSpec": {
			each("template.spec", func(n *node) {
				n.requireFor("in a Job; use OnFailure or Never", "restartPolicy")
				enum("restartPolicy", "", "OnFailure", "Never").check(n)
			}),
			with("podFailurePolicy").then(enum("template.spec.restartPolicy", "", "Never")),
			with("podFailurePolicy").only("podReplacementPolicy", "Failed"),
			is("completionMode", "Indexed").then(check(func(n *node) {
				// A Job without completions and parallelism gets 1 for both, unless it is a template.
				if n.has("parallelism") || n.kind() == "CronJob" {
					n.requireFor("when completionMode is Indexed", "completions")
				}
			})),
			is("completionMode", "Indexed").then(each("parallelism", atMost(1e5, "in an indexed Job"))),
			notIndexed.forbid("backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"),
			without("backoffLimitPerIndex").forbid("maxFailedIndexes"),
			each("maxFailedIndexes successPolicy.rules[].succeededCount", func(n *node) {
				spec := n.parent
				if n.key == "succeededCount" {
					spec = n.up(4)
				}
				if most, isKnown := completionsOf(spec); isKnown && n.number() > most {
					n.refuseValue("is more than completions")
				}
			}),
			with("backoffLimitPerIndex").then(without("maxFailedIndexes").then(each("completions",
				atMost(1e5, "without maxFailedIndexes")))),
			each("podFailurePolicy.rules[].action", func(n *node) {
				if n.text() == "FailIndex" && !n.up(4).has("backoffLimitPerIndex") {
					n.lacks("FailIndex needs backoffLimitPerIndex")
				}
			}),
			each("podFailurePolicy.rules[].onExitCodes.containerName", func(n *node) {
				if !n.up(5).get("template", "spec").names(inContainers("name"))[n.text()] {
					n.lacks("the pod has no container of this name")
				}
			}),
			each("successPolicy.rules[].succeededIndexes", checkIndexes),
			exact("managedBy", prefixedPath),
			maxLength("managedBy", 63),
		},
		"batch.v1.SuccessPolicy":     {check(func(n *node) { n.require("rules") })},
		"batch.v1.SuccessPolicyRule": {without("succeededIndexes").require("succeededCount")},
		"batch.v1.PodFailurePolicyRule": {
			without("onPodConditions").require("onExitCodes"),
			with("onExitCodes").forbid("onPodConditions"),
		},
		"batch.v1.PodFailurePolicyOnExitCodesRequirement": {each("values", checkExitCodes)},
		"batch.v1.PodFailurePolicyOnPodConditionsPattern": {
			text("type", labelKey),
			enum("status", "", "True", "False", "Unknown"),
		},
		// The name of each Job is 11 characters longer.
		"batch.v1.CronJob": {maxLength("metadata.name", 52)},
		"batch.v1.CronJobSpec": {
			each("schedule", checkSchedule),
			exact("timeZone", form{isTimeZone, "a time zone, such as Europe/Paris or Etc/UTC"}),
			each("jobTemplate.spec", func(n *node) {
				n.forbid("in a CronJob", "selector")
				if n.get("manualSelector").isTrue() {
					n.forbid("in a CronJob", "manualSelector")
				}
			}),
		},
	}
}

// completionsOf returns the completions of a Job, which are 1 if it has no parallelism either.
func completionsOf(spec *node) (count int64, isKnown bool) {
	if spec.has("completions") {
		return spec.get("completions").number(), true
	}
	return 1, spec.kind() == "Job" && !spec.has("parallelism") && !spec.IsPartial
}

func atMost(most int64, reason string) func(*node) {
	return func(n *node) {
		if n.number() > most {
			n.refuseValue("is too large " + reason + "; the most is " + strconv.FormatInt(most, 10))
		}
	}
}

func checkJobName(name *node) {
	spec := name.up(2).get("spec")
	if !spec.get("manualSelector").isTrue() && len(name.text()) > 63 {
		name.refuse("has more than 63 characters, and becomes the value of a label")
	}
	last := spec.get("completions").number() - 1
	if spec.textOf("completionMode") == "Indexed" && last >= 0 && !name.isEmpty() &&
		!dnsLabel.admits(name.text()+"-"+strconv.FormatInt(last, 10)) {
		name.refuseValue("and an index do not make a DNS label, which the pods of an indexed Job need as their host name")
	}
}

// checkGeneratedSelector refuses a selector that asks for more than the labels which the server adds.
func checkGeneratedSelector(spec *node) {
	if spec.get("manualSelector").isTrue() || spec.Exists {
		return
	}
	for _, label := range spec.get("selector", "matchLabels").entries() {
		if strings.TrimPrefix(label.key, "batch.kubernetes.io/") != "job-name" {
			spec.forbid("unless manualSelector is true", "selector")
			return
		}
	}
}

func checkExitCodes(n *node) {
	codes := n.items()
	for i, code := range codes {
		if code.number() == 0 && n.parent.textOf("operator") == "In" {
			code.refuse("0 is no failure, so it may not stand with the operator In")
		} else if i > 0 && code.number() <= codes[i-1].number() {
			code.refuse("the exit codes must rise")
		}
	}
}

func checkIndexes(n *node) {
	completions, isKnown := completionsOf(n.up(4))
	last := int64(-1)
	if n.isEmpty() {
		return
	}
	for interval := range strings.SplitSeq(n.text(), ",") {
		for _, bound := range strings.SplitN(interval, "-", 2) {
			index, err := strconv.ParseInt(bound, 10, 32)
			if err != nil || index <= last || isKnown && index >= completions {
				n.refuseValue("is not a rising list of indexes below completions, such as 0,2-4")
				return
			}
			last = index
		}
	}
}

func checkSchedule(n *node) {
	if strings.Contains(n.text(), "TZ") {
		if !n.Exists {
			n.refuseValue("names a time zone; use the field timeZone")
		}
	} else if _, err := cron.ParseStandard(n.text()); err != nil && !n.isEmpty() {
		n.refuseValue("is not a schedule; write the minute, hour, day, month and weekday, as in \"0 3 * * 1-5\", or a word such as @daily")
	}
}

func isTimeZone(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && name != "" && !strings.EqualFold(name, "Local")
}
