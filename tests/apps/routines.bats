#!/usr/bin/env bats
# The sampled routines of real applications, against perf and their own timers in the same run.

load ../helpers

depends_on_timing

setup() {
    enter_workdir
    perf record -q -e cpu-clock:u -o probe.perf true || skip "perf is not allowed here"
}

# Runs a command on $RANKS ranks under both profilers.
launch_under_perf() {
    # shellcheck disable=SC2016
    MPIPROF_SAMPLE=250 launch "$RANKS" sh -c 'exec perf record -q -e cpu-clock:u -F 1000 -o $$.rank.perf "$@"' sh "$@" \
        >job.log 2>&1 || fail "$(cat job.log)"
}

# by_perf LIBRARY, by_samples LIBRARY: "PERCENT ROUTINE" of the library's processor time, largest
# first, for the routines that have names.
shares() {
    awk -F '\t' '{ all += $1 } $2 !~ /0x[0-9a-f]+|unnamed/ { sub(/[(<].*/, "", $2); own[$2] += $1 }
        END { for (name in own) print 100 * own[name] / all, name }' | sort -rn
}

by_perf() {
    local file
    for file in ./*.rank.perf; do
        perf report -i "$file" --stdio -q -F sample,dso,sym -t $'\t'
    done | awk -F '\t' -v library="$1" '$2 ~ library { gsub(/^ *\[.\] | *$/, "", $3); print $1 "\t" $3 }' | shares
}

by_samples() {
    mpiprof table "$(profile)" --of compute --by routine --where "library=$1*" --columns cpu_s --format csv |
        sed -E '1d; s/^"?(.*[^"])"?,([0-9.]+)\r?$/\2\t\1/' | shares
}

# The two name the same routine first, and agree on each of perf's top three.
assert_agrees_with_perf() {
    local percent name
    by_perf "$1" >perf.shares
    by_samples "$1" >own.shares
    paste <(head -n 3 perf.shares) <(head -n 3 own.shares)
    assert_equal "$(awk 'NR == 1 { print $2 }' own.shares)" "$(awk 'NR == 1 { print $2 }' perf.shares)"
    while read -r percent name; do
        assert_between "$(awk -v name="$name" -v perf="$percent" '$2 == name { own = $1 } END { print own - perf }' own.shares)" -4 4
    done < <(head -n 3 perf.shares)
}

# assert_agrees_with_timer SECONDS ROUTINE: with its callees, on the average rank, to 20%.
assert_agrees_with_timer() {
    local total
    total=$(mpiprof table "$(profile)" --of compute --by routine --where "routine=$2" --columns total_s \
        --format csv | awk -F, -v ranks="$RANKS" '{ sum += $NF } END { print sum / ranks }')
    echo "$2: $total s, and $1 s by the timer"
    assert_between "$(awk "BEGIN { print $total / $1 }")" 0.8 1.2
}

@test "LAMMPS: the top routines are perf's, and take what its own timers say" {
    RANKS=2
    launch_under_perf lmp -log none -in "$BATS_TEST_DIRNAME/argon.lammps" -var steps 4000
    assert_agrees_with_perf liblammps
    assert_agrees_with_timer "$(awk '$1 == "Pair" && $2 == "|" { print $5 }' job.log)" '*PairLJCut::compute'
    assert_agrees_with_timer "$(awk '$1 == "Neigh" && $2 == "|" { print $5 }' job.log)" '*Neighbor::build'
    assert_contains "$(grep -A1 '^Routine (sampled)' job.log)" PairLJCut::compute
}

@test "GROMACS: the same" {
    RANKS=1 # The run is long enough for a hundred samples of the smaller routine.
    gmx_mpi -quiet solvate -cs spc216 -box 4 4 4 -o water.gro >setup.log 2>&1
    printf '#include "oplsaa.ff/%s.itp"\n' forcefield spce >water.top
    printf '[ system ]\nwater\n[ molecules ]\nSOL %d\n' "$(grep -c OW water.gro)" >>water.top
    printf '%s\n' 'nsteps = 3000' 'dt = 0.002' 'coulombtype = PME' 'tcoupl = v-rescale' 'tc-grps = System' \
        'tau-t = 0.1' 'ref-t = 300' >water.mdp
    gmx_mpi -quiet grompp -f water.mdp -c water.gro -p water.top -o water.tpr >setup.log 2>&1
    launch_under_perf gmx_mpi mdrun -s water.tpr -ntomp 1 -pin off -dlb no -notunepme
    assert_agrees_with_perf libgromacs
    assert_agrees_with_timer "$(awk '$1 == "Force" && NF == 7 { print $5 }' md.log)" 'nonbonded_verlet_t::dispatchNonbondedKernel'
    assert_agrees_with_timer "$(awk '/^ PME gather/ { print $6 }' md.log)" gather_f_bsplines
    assert_contains "$(grep -A1 '^Routine (sampled)' job.log)" nbnxm_kernel
}
