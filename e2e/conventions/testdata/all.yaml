# Turns every rule on. The five that do nothing by default get options that real APIs trip over.
linters: {enable: ["*"]}
lintersConfig:
  conflictingmarkers:
    conflicts:
      - name: listtype_and_cel
        sets: [[listType, listMapKey], ["kubebuilder:validation:XValidation"]]
        description: this project keys a list or checks it by a rule, never both
      - name: closed_set_needs_no_shape
        sets: [["kubebuilder:validation:Enum"], ["kubebuilder:validation:MinLength", "kubebuilder:validation:Pattern"]]
        description: the listed values already fix their length and form
  dependenttags:
    rules:
      - {identifier: listType, type: All, dependsOn: ["kubebuilder:validation:MaxItems"]}
      - {identifier: "kubebuilder:validation:Minimum", type: Any, dependsOn: ["kubebuilder:validation:Maximum", "kubebuilder:default"]}
  forbiddenmarkers:
    markers:
      - identifier: "kubebuilder:pruning:PreserveUnknownFields"
      - identifier: "kubebuilder:validation:Format"
      - identifier: "kubebuilder:validation:XValidation"
        ruleSets: [{attributes: [{name: reason}]}]
  namingconventions:
    conventions:
      - {name: short_config, violationMatcher: "(?i)configuration", operation: Replacement, replacement: Config, message: the short word will do}
      - {name: acronym_case, violationMatcher: "Url", operation: Inform, message: an acronym keeps its capitals}
  preferredmarkers:
    markers:
      - preferredIdentifier: default
        equivalentIdentifiers: [{identifier: "kubebuilder:default"}]
