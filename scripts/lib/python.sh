# shellcheck shell=bash
# Installs the wheel as a user would, for the tests and the benchmarks. Source it after setup.sh.

USERS_PYTHON=$BARTJ_CACHE/python-env/bin/python

use_wheel() {
  exclusively python-env conda_install "$BARTJ_CACHE/python-env" "$BARTJ_ROOT/python/tests/environment.yml"
  "$BARTJ_ROOT/scripts/package" >/dev/null
  "$USERS_PYTHON" -m pip install --quiet --no-index --no-deps --force-reinstall --root-user-action=ignore \
    "$BARTJ_ROOT"/target/bartj-*.whl
}

lint_python() (
  cd "$BARTJ_ROOT" || exit
  local tools=${USERS_PYTHON%/*} settings=python/pyproject.toml
  "$tools/ruff" check --no-cache --config "$settings" python jmh src
  "$tools/ruff" format --check --no-cache --config "$settings" python jmh src
  "$tools/mypy" --cache-dir=/dev/null --config-file "$settings" python/bartj/*.py jmh/*.py
)
