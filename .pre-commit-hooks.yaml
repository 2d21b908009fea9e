- id: occonfig-validate
  name: occonfig validate
  description: Fails if OpenShift would refuse a config.openshift.io manifest. Needs occonfig on PATH.
  language: system
  entry: occonfig validate --request apply --nested --fail-on operator
  args: [.]
  # Files bear on each other, so all are checked whenever one changes.
  pass_filenames: false
  files: \.(ya?ml|json)$
