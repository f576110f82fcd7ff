- id: webcl-validate
  name: webcl-validate
  description: Checks OpenCL C against the rules of WebCL. Builds the command with Cargo.
  entry: webcl-validate
  language: rust
  files: \.cl$
  # The command checks its files in parallel itself.
  require_serial: true

- id: webcl-validate-system
  name: webcl-validate
  description: Checks OpenCL C against the rules of WebCL, with the command on the PATH.
  entry: webcl-validate
  language: system
  files: \.cl$
  require_serial: true
