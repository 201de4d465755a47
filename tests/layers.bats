#!/usr/bin/env bats
# The check behind `make lint-layers`, on a small tree of sources.

load helpers

setup() {
    enter_workdir
    mkdir -p src/base src/report/model src/cli objects/report/model
    echo '#include "base/text.h"' >src/report/model/sites.h
    touch src/base/text.h src/cli/cli.h
    compile sites 'int find_sites(void) { return 0; }'
    compile scan 'int find_sites(void); int scan(void) { return find_sites(); }'
    check_layers
}

compile() {
    echo "$2" >"src/report/model/$1.c"
    cc -c "src/report/model/$1.c" -o "objects/report/model/$1.o"
}

check_layers() { "$ROOT/scripts/check_layers.py" src objects; }

@test "an include of a higher layer, or of mpi.h, is a fault" {
    printf '#include "cli/cli.h"\n#include <mpi.h>\n' >>src/report/model/sites.h
    run -1 check_layers
    assert_contains "$output" "report/model/sites uses cli/cli"
    assert_contains "$output" "report/model/sites uses mpi"
}

@test "a circle is a fault, even with no include" {
    compile sites 'int scan(void); int find_sites(void) { return scan(); }'
    run -1 check_layers
    assert_contains "$output" "a circle: report/model/scan > report/model/sites > report/model/scan"
}
