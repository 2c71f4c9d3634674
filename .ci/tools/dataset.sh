# Installs PostgreSQL, pandas and pyarrow for the tests of data sets and queues. Sourced by .ci/run.

install_dataset_python() {
  local packages=(pandas==3.1.2 pyarrow==27.0.0 ruff==0.17.8 mypy==2.5.0)
  local prefix="$ASSAY_TOOLS/dataset-python"
  if [[ "$(cat "$prefix/installed" 2>/dev/null)" != "${packages[*]}" ]]; then
    rm -rf "$prefix"
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q --disable-pip-version-check "${packages[@]}"
    echo "${packages[*]}" >"$prefix/installed"
  fi
  export ASSAY_DATASET_PYTHON="$prefix/bin/python"
}

# The tests start a server of their own, so only its programs are wanted.
install_postgres() {
  if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql
  fi
  ASSAY_POSTGRES=$(compgen -G '/usr/lib/postgresql/*/bin' | sort -V | tail -n 1)
  export ASSAY_POSTGRES
}

install_dataset_python
install_postgres
