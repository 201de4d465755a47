<?xml version="1.0"?>
<mpiprof version="3" producer="mpiprof 0.1.0" ranks="2" mpi_library="Open MPI v4.1.4" flags="cycle_counter serialized sampled files file_bytes">
<setting text="OMPI_MCA_pml=ob1"/>
<setting text="OMP_WAIT_POLICY=passive"/>
<setting text="MPIPROF_OUTPUT=run.xml"/>
<setting text="MPIPROF_COUNTERS=page-faults"/>
<setting text="USER=root"/>
<node id="0" name="node1"/>
<machine node="0" launcher="open_mpi" online="0-1" allowed="0-1" siblings="" sibling_stride="0" granted_cpus="0" quota_percent="0" idle_percent="0" memory_bytes="0"/>
<command id="0" program="model" line="./model"/>
<rank id="0" state="finalized" end_code="0" node="0" pid="7891" command="0" cpus="0-1" threads="1" started_at="1798914358744877162" wall_ns="1180293616" init_ns="57775090" mpi_ns="868028386" calls="25" paused_ns="0" user_ns="1105657000" system_ns="48482000" runqueue_ns="26509313" involuntary_switches="230" resident_bytes="16506880" peak_resident_bytes="16506880" cost_ns="21567061" work_ns="254490140" busy_threads="2" worker_cpu_ns="18055622" worker_queue_ns="5520580" bytes_written="6218020"/>
<rank id="1" state="finalized" end_code="0" node="0" pid="7892" command="0" cpus="0-1" threads="1" started_at="1798914358745725334" wall_ns="1179446737" init_ns="56993629" mpi_ns="6153037" calls="25" paused_ns="0" user_ns="1123981000" system_ns="33291000" runqueue_ns="25056956" involuntary_switches="277" resident_bytes="16371712" peak_resident_bytes="16371712" cost_ns="18491783" work_ns="1116300071" busy_threads="2" worker_cpu_ns="18743201" worker_queue_ns="9172394"/>
<function id="0" name="MPI_Init_thread" kind="init"/>
<function id="1" name="MPI_Comm_rank" kind="local"/>
<function id="2" name="MPI_Comm_dup" kind="manage"/>
<function id="3" name="MPI_Allreduce" kind="reduction"/>
<function id="4" name="MPI_Barrier" kind="barrier"/>
<function id="5" name="MPI_Finalize" kind="finalize"/>
<function id="6" name="blocked" kind="outside"/>
<function id="7" name="compute" kind="outside"/>
<function id="8" name="io" kind="outside"/>
<module id="0" path="/opt/example/model" build_id="ef75abaaa19f03db852f62692071a826148198f4"/>
<module id="1" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="93ac61ec5a8eb1396f9fbd350e3169a558528a40"/>
<module id="2" path="/opt/example/lib/mpiprof/openmpi.so" build_id="afadf07d411ad792e731f08eb00a8bff77f760d6"/>
<module id="3" path="/lib/x86_64-linux-gnu/libgomp.so.1" build_id="3856f0954e1931eebc020ca4a4e6bef40f4f7765"/>
<frame id="0" module="0" offset="0x1151" into_function="33"><symbol function="_start" file="" line="0"/></frame>
<frame id="1" module="1" offset="0x27305" into_function="133"><symbol function="__libc_start_main" file="" line="0"/></frame>
<frame id="2" module="1" offset="0x2724a" into_function="122"></frame>
<frame id="3" module="0" offset="0x1312" into_function="47"><symbol function="main" file="/opt/example/model.c" line="19"/></frame>
<frame id="4" module="2" offset="0x24603" into_function="211"><symbol function="wrap_MPI_Init_thread" file="" line="0"/></frame>
<frame id="5" module="2" offset="0x242f9" into_function="217"><symbol function="end_init" file="" line="0"/></frame>
<frame id="6" module="2" offset="0x23f3e" into_function="62"><symbol function="measure_own_cost" file="" line="0"/></frame>
<frame id="7" module="2" offset="0x23eb9" into_function="89"><symbol function="time_calls" file="" line="0"/></frame>
<frame id="8" module="0" offset="0x1326" into_function="67"><symbol function="main" file="/opt/example/model.c" line="20"/></frame>
<frame id="9" module="0" offset="0x1333" into_function="80"><symbol function="main" file="/opt/example/model.c" line="22"/></frame>
<frame id="10" module="0" offset="0x13ed" into_function="266"><symbol function="main" file="/opt/example/model.c" line="26"/></frame>
<frame id="11" module="0" offset="0x122d" into_function="19"><symbol function="chemistry" file="/opt/example/model.c" line="7"/></frame>
<frame id="12" module="0" offset="0x140e" into_function="299"><symbol function="main" file="/opt/example/model.c" line="27"/></frame>
<frame id="13" module="1" offset="0x1098ec" into_function="11"></frame>
<frame id="14" module="1" offset="0x891f5" into_function="773"></frame>
<frame id="15" module="3" offset="0x1cd68" into_function="296"></frame>
<frame id="16" module="3" offset="0x1f64f" into_function="111"></frame>
<frame id="17" module="0" offset="0x141e" into_function="315"><symbol function="main" file="/opt/example/model.c" line="28"/></frame>
<frame id="18" module="0" offset="0x12cb" into_function="70"><symbol function="history" file="/opt/example/model.c" line="14"/></frame>
<frame id="19" module="1" offset="0x51e86" into_function="150"><symbol function="fprintf" file="" line="0"/></frame>
<frame id="20" module="1" offset="0x5e04d" into_function="7245"></frame>
<frame id="21" module="1" offset="0x53a27" into_function="3639"></frame>
<frame id="22" module="1" offset="0x53e53" into_function="4707"></frame>
<frame id="23" module="3" offset="0x1cd9a" into_function="346"></frame>
<frame id="24" module="3" offset="0x1f824" into_function="164"></frame>
<frame id="25" module="1" offset="0x53914" into_function="3364"></frame>
<frame id="26" module="1" offset="0x52805" into_function="69"></frame>
<frame id="27" module="1" offset="0x4d3c8" into_function="24"></frame>
<frame id="28" module="1" offset="0x539b9" into_function="3529"></frame>
<frame id="29" module="1" offset="0x52823" into_function="99"></frame>
<frame id="30" module="1" offset="0x53a16" into_function="3622"></frame>
<frame id="31" module="1" offset="0x4d3bb" into_function="11"></frame>
<frame id="32" module="0" offset="0x123a" into_function="32"><symbol function="chemistry" file="/opt/example/model.c" line="7"/></frame>
<frame id="33" module="1" offset="0x52826" into_function="102"></frame>
<frame id="34" module="1" offset="0x5c675" into_function="629"></frame>
<frame id="35" module="3" offset="0x1cd8e" into_function="334"></frame>
<frame id="36" module="0" offset="0x1258" into_function="13"><symbol function="dynamics" file="/opt/example/model.c" line="10"/></frame>
<frame id="37" module="1" offset="0x54381" into_function="6033"></frame>
<frame id="38" module="0" offset="0x125f" into_function="20"><symbol function="dynamics" file="/opt/example/model.c" line="10"/></frame>
<frame id="39" module="0" offset="0x13d2" into_function="239"><symbol function="main" file="/opt/example/model.c" line="25"/></frame>
<frame id="40" module="0" offset="0x1280" into_function="31"><symbol function="dynamics" file="/opt/example/model.c" line="8"/></frame>
<frame id="41" module="3" offset="0x140b6" into_function="70"><symbol function="GOMP_parallel" file="" line="0"/></frame>
<frame id="42" module="0" offset="0x1255" into_function="10"><symbol function="dynamics" file="/opt/example/model.c" line="10"/></frame>
<frame id="43" module="1" offset="0x53a3f" into_function="3663"></frame>
<frame id="44" module="0" offset="0x1473" into_function="400"><symbol function="main" file="/opt/example/model.c" line="32"/></frame>
<frame id="45" module="0" offset="0x1478" into_function="405"><symbol function="main" file="/opt/example/model.c" line="33"/></frame>
<stack id="0" frame="0"/>
<stack id="1" caller="0" frame="1"/>
<stack id="2" caller="1" frame="2"/>
<stack id="3" caller="2" frame="3"/>
<stack id="4" caller="3" frame="4"/>
<stack id="5" caller="4" frame="5"/>
<stack id="6" caller="5" frame="6"/>
<stack id="7" caller="6" frame="7"/>
<stack id="8" caller="2" frame="8"/>
<stack id="9" caller="2" frame="9"/>
<stack id="10" caller="2" frame="10"/>
<stack id="11" caller="10" frame="11"/>
<stack id="12" caller="2" frame="12"/>
<stack id="13" frame="13"/>
<stack id="14" caller="13" frame="14"/>
<stack id="15" caller="14" frame="15"/>
<stack id="16" caller="15" frame="16"/>
<stack id="17" caller="2" frame="17"/>
<stack id="18" caller="17" frame="18"/>
<stack id="19" caller="18" frame="19"/>
<stack id="20" caller="19" frame="20"/>
<stack id="21" caller="20" frame="21"/>
<stack id="22" caller="20" frame="22"/>
<stack id="23" caller="14" frame="23"/>
<stack id="24" caller="23" frame="24"/>
<stack id="25" caller="20" frame="25"/>
<stack id="26" caller="25" frame="26"/>
<stack id="27" caller="26" frame="27"/>
<stack id="28" caller="20" frame="28"/>
<stack id="29" caller="28" frame="29"/>
<stack id="30" caller="20" frame="30"/>
<stack id="31" caller="30" frame="26"/>
<stack id="32" caller="31" frame="31"/>
<stack id="33" caller="10" frame="32"/>
<stack id="34" caller="30" frame="33"/>
<stack id="35" caller="19" frame="34"/>
<stack id="36" caller="14" frame="35"/>
<stack id="37" caller="36" frame="36"/>
<stack id="38" caller="20" frame="37"/>
<stack id="39" caller="36" frame="38"/>
<stack id="40" caller="2" frame="39"/>
<stack id="41" caller="40" frame="40"/>
<stack id="42" caller="41" frame="41"/>
<stack id="43" caller="42" frame="42"/>
<stack id="44" caller="20" frame="43"/>
<stack id="45" caller="2" frame="44"/>
<stack id="46" caller="2" frame="45"/>
<stack id="47" caller="42" frame="36"/>
<stack id="48" caller="42" frame="38"/>
<path id="0" function="0" stack="3" most_work_ns="119799" most_jitter_ns="0"/>
<path id="1" function="1" stack="8" most_work_ns="241722" most_jitter_ns="0"/>
<path id="2" function="2" stack="9" most_work_ns="4747" most_jitter_ns="0"/>
<path id="3" function="3" stack="12" most_work_ns="1115266186" most_jitter_ns="23910450"/>
<path id="4" function="4" stack="45" most_work_ns="5531045" most_jitter_ns="0"/>
<path id="5" function="5" stack="46" most_work_ns="264917" most_jitter_ns="0"/>
<path id="6" function="6" stack="16" most_work_ns="0" most_jitter_ns="0"/>
<path id="7" function="7" stack="11" most_work_ns="0" most_jitter_ns="0"/>
<path id="8" function="8" stack="21" most_work_ns="0" most_jitter_ns="0"/>
<path id="9" function="6" stack="24" most_work_ns="0" most_jitter_ns="0"/>
<path id="10" function="8" stack="22" most_work_ns="0" most_jitter_ns="0"/>
<path id="11" function="7" stack="16" most_work_ns="0" most_jitter_ns="0"/>
<path id="12" function="8" stack="27" most_work_ns="0" most_jitter_ns="0"/>
<path id="13" function="8" stack="32" most_work_ns="0" most_jitter_ns="0"/>
<path id="14" function="8" stack="29" most_work_ns="0" most_jitter_ns="0"/>
<path id="15" function="7" stack="33" most_work_ns="0" most_jitter_ns="0"/>
<path id="16" function="8" stack="34" most_work_ns="0" most_jitter_ns="0"/>
<path id="17" function="7" stack="47" most_work_ns="0" most_jitter_ns="0"/>
<path id="18" function="8" stack="35" most_work_ns="0" most_jitter_ns="0"/>
<path id="19" function="7" stack="48" most_work_ns="0" most_jitter_ns="0"/>
<path id="20" function="8" stack="38" most_work_ns="0" most_jitter_ns="0"/>
<path id="21" function="7" stack="43" most_work_ns="0" most_jitter_ns="0"/>
<path id="22" function="8" stack="44" most_work_ns="0" most_jitter_ns="0"/>
<group id="0"><run first="0" stride="1" count="2"/></group>
<comm id="0" name="MPI_COMM_WORLD" group="0" ordinal="0" instances="1"/>
<comm id="1" name="" group="0" ordinal="1" created_by="2" instances="1"/>
<region id="0" name="step"/>
<counter id="0" name="page-faults"/>
<file id="0" name=""/>
<file id="1" name="/opt/example/history.txt"/>
<floor function="2" comm="0" size="65" variant="4" shortest_ns="118908"/>
<floor function="3" comm="1" size="3" variant="3" shortest_ns="10235"/>
<floor function="4" comm="1" size="65" variant="3" shortest_ns="20410"/>
<floor function="5" size="65" variant="4" shortest_ns="14201"/>
<columns of="cells" names="path comm region partner size messages_sent bytes_sent messages_received bytes_received calls time_ns shortest_ns longest_ns time_squares compute_ns compute_from compute_squares origin synchronised_ns thread"/>
<columns of="sample_cells" names="path time_ns samples cpu_ns passes before span waited region thread operation file"/>
<columns of="threads" names="thread id watched_ns cpu_ns last_path age_ns for_ns system_call fault common_path stretch_ns file worker"/>
<columns of="readings" names="at_ns mpi_ns calls bytes_sent bytes_received resident_bytes peak_bytes paused_ns"/>
<columns of="long_calls" names="started_at time_ns path comm partner"/>
<columns of="regions" names="region entries time_ns shortest_ns longest_ns time_squares cpu_ns peak_growth_bytes flops misnested threads"/>
<columns of="positions" names="activity for_ns path comm partner tag thread"/>
<columns of="pending" names="kind awaited path comm partner tag age_ns"/>
<columns of="collectives" names="comm last_path entered"/>
<columns of="events" names="at_ns time_ns path region partner bytes thread"/>
<columns of="counts" names="counter region count enabled_ns mpi_count mpi_enabled_ns missed_ns mpi_missed_ns"/>
<columns of="overlaps" names="thread timed_ns held_ns alone_ns"/>
<details>
<detail rank="0" dropped_events="0">
<cells rows="6">
0 -1 -1 -1 65 0 0 0 0 1 57775090 57775090 57775090 3337961024508100 109544 -1 11999887936;
1 -1 -1 -1 65 0 0 0 0 1 40 40 40 1600 193150 0 37306922500;
2 0 -1 -1 65 0 0 0 0 1 167481 167481 167481 28049885361 4156 1 17272336;
3 1 0 -1 3 20 80 20 80 20 867725313 42244682 48784782 37679685445282944 248041293 3 3104809633691460;
4 1 -1 -1 65 0 0 0 0 1 20410 20410 20410 416568100 5531045 3 30592458792025;
5 -1 -1 -1 65 0 0 0 0 1 115142 115142 115142 13257680164 161973 4 26235252729;
</cells>
<sample_cells rows="18">
6 968356746 38 0 0 -1 0 0 -1 1;
7 84778360 9 77383146 6911317 3 98 14 0;
8 8297408 1 7920346 658703 3 98 14 0 0 4;
9 129433582 2 0 0 -1 0 0 -1 1;
10 4432199 1 3975855 353315 3 98 14 0 0 4;
11 1188400 0 0 0 -1 0 0 -1 1;
12 12508217 1 11939803 979661 3 98 14 0 0 4;
13 3891336 1 3714501 304541 3 98 14 0 0 4 1;
14 12247590 1 11691019 958513 3 98 14 0 0 4;
15 42247797 4 39443012 3364612 3 98 14 0;
16 15799787 1 15081792 1255440 3 98 14 0 0 4;
17 8841172 1 8841172 0 -1 0 0 -1 1;
18 11702608 1 11170803 924569 3 98 14 0 0 4;
7 15577321 1 14869436 1138458 3 98 13 0;
19 13538241 1 11559465 0 -1 0 0 -1 1;
20 11820810 1 11283634 917395 3 98 14 0 0 4;
21 13359730 1 12149388 1066043 3 98 14 0;
22 17078733 1 15941407 3090990 4 85 2 0 0 4;
</sample_cells>
<threads rows="2">
0 7891 1121655149 1090910466;
1 7901 1121358143 18047870 -1 0 0 0 -1 -1 0 0 1;
</threads>
<readings rows="38">
46507683 0 0 0 0 15790080 15790080;
66258680 417057 3 0 0 16162816 16162816;
93884200 28042578 3 0 0 16265216 16265216;
125152261 48952303 4 4 4 16367616 16367616;
156364467 77924007 4 4 4 16367616 16367616;
187630083 96643144 5 8 8 16371712 16371712;
218867968 127881029 5 8 8 16371712 16371712;
250225403 146650212 6 12 12 16384000 16384000;
281393232 177818041 6 12 12 16388096 16388096;
312690206 196579262 7 16 16 16388096 16388096;
343915212 221984648 8 20 20 16392192 16392192;
375128680 246247882 8 20 20 16392192 16392192;
406390321 265007839 9 24 24 16404480 16404480;
437613453 295952825 9 24 24 16404480 16404480;
468878158 314697481 10 28 28 16408576 16408576;
500155062 345974385 10 28 28 16408576 16408576;
531366397 364598700 11 32 32 16412672 16412672;
562608849 394130362 12 36 36 16412672 16412672;
593888006 414460329 12 36 36 16412672 16412672;
625177058 437238110 13 40 40 16416768 16416768;
656436124 464404192 13 40 40 16416768 16416768;
687662672 483122298 14 44 44 16420864 16420864;
722275755 517735381 14 44 44 16420864 16420864;
750176349 531950475 15 48 48 16429056 16429056;
781427083 563201209 15 48 48 16429056 16429056;
812678358 582009871 16 52 52 16429056 16429056;
843900209 609826989 17 56 56 16433152 16433152;
875132435 631576868 17 56 56 16433152 16433152;
906393285 652639063 18 60 60 16437248 16437248;
937626643 681372058 18 60 60 16437248 16437248;
968917838 700049773 19 64 64 16437248 16437248;
1000172608 731304543 19 64 64 16437248 16437248;
1031405105 750002509 20 68 68 16441344 16441344;
1062611853 781209257 20 68 68 16441344 16441344;
1093881506 799945611 21 72 72 16441344 16441344;
1125142585 824761792 22 76 76 16441344 16441344;
1156388262 849816053 22 76 76 16441344 16441344;
1180293616 868028388 25 80 80 16506880 16506880;
</readings>
<long_calls rows="5">
1798914358745435680 57775090 0 -1 -1;
1798914358810886306 48784782 3 1 -1;
1798914359430118427 43588519 3 1 -1;
1798914358983722456 43496381 3 1 -1;
1798914359374147204 43462781 3 1 -1;
</long_calls>
<regions rows="1">
0 20 1121142148 55225162 61439123 62880783522258552 1090525818 294912 0 0 1;
</regions>
<counts rows="2">
0 -1 5 172890 7 202053;
0 0 49 248385517 5 860114047;
</counts>
</detail>
<detail rank="1" dropped_events="0">
<cells rows="6">
0 -1 -1 -1 65 0 0 0 0 1 56993629 56993629 56993629 3248273746589641 119799 -1 14351800401;
1 -1 -1 -1 65 0 0 0 0 1 40 40 40 1600 241722 0 58429525284;
2 0 -1 -1 65 0 0 0 0 1 118908 118908 118908 14139112464 4747 1 22534009;
3 1 0 -1 3 20 80 20 80 20 495123 10235 61892 15859540099 1115266186 3 62191520510277416;
4 1 -1 -1 65 0 0 0 0 1 5524765 5524765 5524765 30523028305225 20751 3 430604001;
5 -1 -1 -1 65 0 0 0 0 1 14201 14201 14201 201668401 264917 4 70181016889;
</cells>
<sample_cells rows="8">
6 1093494980 40 0 0 -1 0 0 -1 1;
15 432898542 42 422605075 7764227 3 98 0 0;
7 610047870 58 596474105 10943883 3 98 0 0;
19 26012506 2 16065762 0 -1 0 0 -1 1;
17 8252808 1 7054752 148059 3 98 0 0;
19 8183428 1 7012739 146041 3 98 0 0;
11 1892539 0 0 0 -1 0 0 -1 1;
7 56213601 5 54701073 1008374 3 99 4 0;
</sample_cells>
<threads rows="2">
0 7892 1121735089 1095504358;
1 7902 1121400026 18733267 -1 0 0 0 -1 -1 0 0 1;
</threads>
<readings rows="38">
45446319 0 0 0 0 15880192 15880192;
65374352 118948 3 0 0 16076800 16076800;
93858902 118948 3 0 0 16187392 16187392;
125111800 172919 4 4 4 16289792 16289792;
156353851 172919 4 4 4 16289792 16289792;
187608862 196204 5 8 8 16289792 16289792;
218850722 196204 5 8 8 16289792 16289792;
250108667 218908 6 12 12 16289792 16289792;
281367894 218908 6 12 12 16289792 16289792;
312611969 239880 7 16 16 16289792 16289792;
343857595 271517 8 20 20 16293888 16293888;
375103202 271517 8 20 20 16293888 16293888;
406365113 305839 9 24 24 16293888 16293888;
437604370 305839 9 24 24 16293888 16293888;
468856276 316494 10 28 28 16293888 16293888;
500121121 316494 10 28 28 16293888 16293888;
531350433 335643 11 32 32 16293888 16293888;
562609870 347631 12 36 36 16310272 16310272;
593859032 347631 12 36 36 16310272 16310272;
625120062 367992 13 40 40 16314368 16314368;
656367661 367992 13 40 40 16314368 16314368;
687608621 390035 14 44 44 16314368 16314368;
718863421 390035 14 44 44 16314368 16314368;
750100204 451928 15 48 48 16318464 16318464;
781359111 451928 15 48 48 16318464 16318464;
812623075 487691 16 52 52 16326656 16326656;
843862612 520941 17 56 56 16326656 16326656;
875112435 520941 17 56 56 16326656 16326656;
906365603 538878 18 60 60 16326656 16326656;
937615246 538878 18 60 60 16326656 16326656;
969371158 552729 19 64 64 16326656 16326656;
1000106198 552729 19 64 64 16326656 16326656;
1031362411 573050 20 68 68 16326656 16326656;
1062613616 584877 21 72 72 16326656 16326656;
1097360509 584877 21 72 72 16326656 16326656;
1125107052 595113 22 76 76 16326656 16326656;
1156368312 595113 22 76 76 16326656 16326656;
1179446737 6153039 25 80 80 16371712 16371712;
</readings>
<long_calls rows="5">
1798914358746227077 56993629 0 -1 -1;
1798914359919368185 5524765 4 1 -1;
1798914358803467216 118908 2 0 -1;
1798914359473649822 61892 3 1 -1;
1798914358859624519 53971 3 1 -1;
</long_calls>
<regions rows="1">
0 20 1115604684 55496770 56084292 62229335284293784 1089530920 450560 0 0 1;
</regions>
<counts rows="2">
0 -1 5 245039 6 5653981;
0 0 29 1108002519 5 572630;
</counts>
</detail>
</details>
<totals ranks="2" report_ns="326541">
<total function="MPI_Init_thread" calls="2" time_ns="114768719" compute_ns="229343" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Comm_rank" calls="2" time_ns="80" compute_ns="434872" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Comm_dup" calls="2" time_ns="286389" compute_ns="8903" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Allreduce" calls="40" time_ns="868220436" compute_ns="1363307479" messages_sent="40" bytes_sent="160" messages_received="40" bytes_received="160" synchronised_ns="0"/>
<total function="MPI_Barrier" calls="2" time_ns="5545175" compute_ns="5551796" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Finalize" calls="2" time_ns="129343" compute_ns="426890" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
</totals>
</mpiprof>
<?mpiprof-digest 96faf4ae0c00056d6f64656c04726f6f7400000000ffff030002f0b3e7b204ea90dab2c0e2c1fb18fe8ba19704309ddbc4ac9fd4ffbc7901056e6f646531b1a29ca4a9e595c425000202c18f9be508c18f9be508c89df1ae058ebdb7a003a981f92d0032fedcc8d7038ebdb7a00328a001a00180f8cf2ea7bead96080212096368656d69737472790000096368656d69737472799ce3e0cf01 00000000000050d1 78a9eb54?>
