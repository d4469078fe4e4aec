- id: apeqe
  name: apeqe
  description: Refuses translations that are certainly broken. Installs apeqe by itself.
  language: python
  entry: &entry apeqe check --no-model --skip-others
  args: &args [--fail-on, error]
  files: &files (?i)\.(po|\w*xliff|xlf|ts|xml|json|arb|ya?ml|properties|resx|resw|strings|stringsdict|xcstrings|ftl)$
  # In one process, so that the files are compared with each other.
  require_serial: true
- id: apeqe-installed
  name: apeqe
  description: The same, with the apeqe that is on PATH.
  language: system
  entry: *entry
  args: *args
  files: *files
  require_serial: true
