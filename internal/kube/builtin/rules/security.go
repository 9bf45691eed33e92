package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

func securityRules() table {
	return table{
		"core.v1.PodSecurityContext": {
			unique("sysctls[].name", "name"),
			enum("seLinuxChangePolicy", "Recursive", "MountOption"),
		},
		"core.v1.Sysctl": {
			text("name", form{func(s string) bool { return len(s) <= 253 && sysctlName().MatchString(s) },
				"the name of a sysctl, such as net.core.somaxconn"}),
		},
		"core.v1.SecurityContext": {
			each("allowPrivilegeEscalation", func(n *node) {
				if n.isFalse() && (n.parent.get("privileged").isTrue() || n.parent.names("capabilities.add[]")["CAP_SYS_ADMIN"]) {
					n.refuse("may not be false in a container that is privileged or adds CAP_SYS_ADMIN")
				}
			}),
		},
		"core.v1.SeccompProfile": {
			is("type", "Localhost").then(check(func(n *node) {
				if !n.has("localhostProfile") {
					n.requireFor("when type is Localhost", "localhostProfile")
				}
			})),
			unless("type", "Localhost").forbid("localhostProfile"),
			text("localhostProfile", relativePath),
		},
		"core.v1.AppArmorProfile": {
			is("type", "Localhost").require("localhostProfile"),
			unless("type", "Localhost").forbid("localhostProfile"),
			text("localhostProfile", trimmed),
		},
		"core.v1.WindowsSecurityContextOptions": {
			exact("gmsaCredentialSpecName", dnsName),
			exact("runAsUserName", form{isWindowsUser, `the name of a user, such as ContainerUser or DOMAIN\user`}),
		},
	}
}

var sysctlName = sync.OnceValue(func() *regexp.Regexp {
	const segment = `[a-z0-9]([-_a-z0-9]*[a-z0-9])?`
	return regexp.MustCompile(`^(` + segment + `[./])*` + segment + `$`)
})

func isWindowsUser(name string) bool {
	const longest = 104
	user := name[strings.IndexByte(name, '\\')+1:]
	return len(user) <= longest && strings.Trim(user, ". ") != "" && !strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`)
}

func checkProcMounts(pod *node) {
	for _, mount := range pod.all(inContainers("securityContext.procMount")) {
		if mount.text() == "Unmasked" && !pod.get("hostUsers").isFalse() {
			mount.lacks("Unmasked needs hostUsers: false in the pod")
		}
	}
}

func checkFieldsOfOS(os *node) {
	pod := os.parent
	contexts := pod.all("securityContext " + inContainers("securityContext"))
	switch os.textOf("name") {
	case "linux":
		for _, c := range contexts {
			c.forbid("when os.name is linux", "windowsOptions")
		}
	case "windows":
		const reason = "when os.name is windows"
		pod.forbid(reason, "hostUsers", "shareProcessNamespace", "resources")
		for _, shared := range pod.all("hostPID hostIPC") {
			if shared.isTrue() {
				pod.forbid(reason, shared.key)
			}
		}
		for _, c := range contexts {
			c.forbid(reason, "appArmorProfile", "seLinuxOptions", "seLinuxChangePolicy", "seccompProfile", "fsGroup",
				"fsGroupChangePolicy", "sysctls",
				"runAsUser", "runAsGroup", "supplementalGroups", "supplementalGroupsPolicy", "capabilities", "readOnlyRootFilesystem",
				"privileged",
				"allowPrivilegeEscalation", "procMount")
		}
	}
}

func checkHostProcess(pod *node) {
	const path = "securityContext.windowsOptions.hostProcess"
	settings := pod.all(path + " " + inContainers(path))
	if !slices.ContainsFunc(settings, (*node).isTrue) {
		return
	}
	if i := slices.IndexFunc(settings, (*node).isFalse); i >= 0 {
		settings[i].refuse("must be the same for the pod and all its containers")
	} else if len(pod.all(path)) == 0 && len(settings) < len(pod.all(containers)) {
		settings[0].lacks("must be true for all containers or for none")
	}
	if !pod.get("hostNetwork").isTrue() {
		pod.get("hostNetwork").lacks("must be true in a pod with hostProcess containers")
	}
}

// checkSysctlNamespaces refuses a sysctl in a namespace that the pod shares with its node.
func checkSysctlNamespaces(pod *node) {
	for _, sysctl := range pod.all("securityContext.sysctls[].name") {
		name := strings.ReplaceAll(sysctl.text(), "/", ".")
		isIPC := strings.HasPrefix(name, "fs.mqueue.") || slices.Contains([]string{
			"kernel.sem", "kernel.shmall", "kernel.shmmax", "kernel.shmmni", "kernel.shm_rmid_forced", "kernel.msgmax",
			"kernel.msgmnb", "kernel.msgmni",
		}, name)
		if strings.HasPrefix(name, "net.") && pod.get("hostNetwork").isTrue() {
			sysctl.refuseValue("may not be set when hostNetwork is true")
		} else if isIPC && pod.get("hostIPC").isTrue() {
			sysctl.refuseValue("may not be set when hostIPC is true")
		}
	}
}
