# shellcheck shell=bash

# environment NAME PACKAGE...: makes $CONDA_ENVS/NAME from conda-forge, unless it is there.
environment() {
    local conda
    [[ ! -d $CONDA_ENVS/$1/conda-meta ]] || return 0
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "This suite needs micromamba, mamba or conda on PATH." >&2
        exit 1
    }
    "$conda" create --yes --quiet --prefix "$CONDA_ENVS/$1" --override-channels -c conda-forge "${@:2}"
}
