#!/bin/sh
# Installs, builds, lints, type-checks and tests the JavaScript package, in process and isolated.
# Arguments go to `npm test`. Needs Node.js 20, Rust and an OpenCL driver.
set -eu
cd "$(dirname "$0")"

npm ci --no-audit --no-fund
WEBCL_PROFILE="${WEBCL_PROFILE:-dev}" npm run build
npm run lint
npm run typecheck
npm test -- "$@"
WEBCL_ISOLATE=1 npm test -- "$@"
