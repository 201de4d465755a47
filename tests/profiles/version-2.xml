<?xml version="1.0"?>
<mpiprof version="2" producer="mpiprof 0.1.0" ranks="2" mpi_library="Open MPI v4.1.4" flags="cycle_counter serialized sampled">
<setting text="OMPI_MCA_pml=ob1"/>
<setting text="MPIPROF_TRACE=4"/>
<setting text="MPIPROF_OUTPUT=run.xml"/>
<setting text="OMP_WAIT_POLICY=passive"/>
<setting text="MPIPROF_PCONTROL=ipm"/>
<setting text="OMP_NUM_THREADS=1"/>
<note text="The trace is cut short; MPIPROF_TRACE sets the limit."/>
<node id="0" name="node1"/>
<command id="0" program="model" line="./model"/>
<rank id="0" state="finalized" end_code="0" node="0" pid="25128" command="0" cpus="0-1" threads="1" started_at="1798899586844125601" wall_ns="922195374" init_ns="45416023" mpi_ns="526440644" calls="84" paused_ns="0" user_ns="775572000" system_ns="42123000" runqueue_ns="95106958" involuntary_switches="269" resident_bytes="16384000" peak_resident_bytes="16384000" cost_ns="6307794" work_ns="350338707"/>
<rank id="1" state="finalized" end_code="0" node="0" pid="25129" command="0" cpus="0-1" threads="1" started_at="1798899586844475431" wall_ns="921842855" init_ns="47378330" mpi_ns="1809584" calls="84" paused_ns="0" user_ns="787932000" system_ns="37810000" runqueue_ns="88821457" involuntary_switches="292" resident_bytes="16371712" peak_resident_bytes="16371712" cost_ns="3784442" work_ns="872654941"/>
<function id="0" name="MPI_Init_thread" kind="init"/>
<function id="1" name="MPI_Comm_rank" kind="local"/>
<function id="2" name="MPI_Send" kind="send" traits="sends"/>
<function id="3" name="MPI_Irecv" kind="post" traits="nonblocking"/>
<function id="4" name="MPI_Allreduce" kind="reduction"/>
<function id="5" name="MPI_Wait" kind="wait"/>
<function id="6" name="MPI_Barrier" kind="barrier"/>
<function id="7" name="MPI_Finalize" kind="finalize"/>
<function id="8" name="compute" kind="outside"/>
<function id="9" name="blocked" kind="outside"/>
<module id="0" path="/opt/example/model" build_id="206a52eb1542e2c3fb02c2c8fe5e483f70841f04"/>
<module id="1" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="93ac61ec5a8eb1396f9fbd350e3169a558528a40"/>
<module id="2" path="/opt/mpiprof/v2/lib/mpiprof/openmpi.so" build_id="a6eaf91cadd27a2ece8337d498cbac97e9842302"/>
<module id="3" path="/lib/x86_64-linux-gnu/libgomp.so.1" build_id="3856f0954e1931eebc020ca4a4e6bef40f4f7765"/>
<frame id="0" module="0" offset="0x1141" into_function="33"><symbol function="_start" file="" line="0"/></frame>
<frame id="1" module="1" offset="0x27305" into_function="133"><symbol function="__libc_start_main" file="" line="0"/></frame>
<frame id="2" module="1" offset="0x2724a" into_function="122"></frame>
<frame id="3" module="0" offset="0x1481" into_function="56"><symbol function="main" file="/opt/example/model.c" line="22"/></frame>
<frame id="4" module="2" offset="0x1ffc0" into_function="208"><symbol function="wrap_MPI_Init_thread" file="" line="0"/></frame>
<frame id="5" module="2" offset="0x1fd48" into_function="216"><symbol function="end_init" file="" line="0"/></frame>
<frame id="6" module="2" offset="0x1f98e" into_function="62"><symbol function="measure_own_cost" file="" line="0"/></frame>
<frame id="7" module="2" offset="0x1f909" into_function="89"><symbol function="time_calls" file="" line="0"/></frame>
<frame id="8" module="0" offset="0x149a" into_function="81"><symbol function="main" file="/opt/example/model.c" line="23"/></frame>
<frame id="9" module="1" offset="0x1098ec" into_function="11"></frame>
<frame id="10" module="1" offset="0x891f5" into_function="773"></frame>
<frame id="11" module="3" offset="0x1cd8e" into_function="334"></frame>
<frame id="12" module="0" offset="0x15aa" into_function="84"><symbol function="dynamics" file="/opt/example/model.c" line="12"/></frame>
<frame id="13" module="0" offset="0x14c6" into_function="125"><symbol function="main" file="/opt/example/model.c" line="25"/></frame>
<frame id="14" module="0" offset="0x139c" into_function="148"><symbol function="halo" file="/opt/example/model.c" line="16"/></frame>
<frame id="15" module="0" offset="0x13d7" into_function="207"><symbol function="halo" file="/opt/example/model.c" line="17"/></frame>
<frame id="16" module="0" offset="0x13eb" into_function="227"><symbol function="halo" file="/opt/example/model.c" line="18"/></frame>
<frame id="17" module="3" offset="0x1cd68" into_function="296"></frame>
<frame id="18" module="3" offset="0x1f64f" into_function="111"></frame>
<frame id="19" module="0" offset="0x14d0" into_function="135"><symbol function="main" file="/opt/example/model.c" line="25"/></frame>
<frame id="20" module="1" offset="0xff295" into_function="69"><symbol function="usleep" file="" line="0"/></frame>
<frame id="21" module="1" offset="0xd3e53" into_function="19"><symbol function="nanosleep" file="" line="0"/></frame>
<frame id="22" module="1" offset="0xcf546" into_function="102"><symbol function="clock_nanosleep" file="" line="0"/></frame>
<frame id="23" module="0" offset="0x14d5" into_function="140"><symbol function="main" file="/opt/example/model.c" line="25"/></frame>
<frame id="24" module="0" offset="0x12bb" into_function="99"><symbol function="chemistry" file="/opt/example/model.c" line="9"/></frame>
<frame id="25" module="0" offset="0x1502" into_function="185"><symbol function="main" file="/opt/example/model.c" line="26"/></frame>
<frame id="26" module="0" offset="0x12b7" into_function="95"><symbol function="chemistry" file="/opt/example/model.c" line="9"/></frame>
<frame id="27" module="0" offset="0x14c1" into_function="120"><symbol function="main" file="/opt/example/model.c" line="25"/></frame>
<frame id="28" module="0" offset="0x1305" into_function="34"><symbol function="dynamics" file="/opt/example/model.c" line="10"/></frame>
<frame id="29" module="3" offset="0x140b6" into_function="70"><symbol function="GOMP_parallel" file="" line="0"/></frame>
<frame id="30" module="0" offset="0x15ae" into_function="88"><symbol function="dynamics" file="/opt/example/model.c" line="12"/></frame>
<frame id="31" module="3" offset="0x1cd9a" into_function="346"></frame>
<frame id="32" module="3" offset="0x1f824" into_function="164"></frame>
<frame id="33" module="0" offset="0x154f" into_function="262"><symbol function="main" file="/opt/example/model.c" line="29"/></frame>
<frame id="34" module="0" offset="0x1554" into_function="267"><symbol function="main" file="/opt/example/model.c" line="30"/></frame>
<frame id="35" module="0" offset="0x15a2" into_function="76"><symbol function="dynamics" file="/opt/example/model.c" line="12"/></frame>
<stack id="0" frame="0"/>
<stack id="1" caller="0" frame="1"/>
<stack id="2" caller="1" frame="2"/>
<stack id="3" caller="2" frame="3"/>
<stack id="4" caller="3" frame="4"/>
<stack id="5" caller="4" frame="5"/>
<stack id="6" caller="5" frame="6"/>
<stack id="7" caller="6" frame="7"/>
<stack id="8" caller="2" frame="8"/>
<stack id="9" frame="9"/>
<stack id="10" caller="9" frame="10"/>
<stack id="11" caller="10" frame="11"/>
<stack id="12" caller="11" frame="12"/>
<stack id="13" caller="2" frame="13"/>
<stack id="14" caller="13" frame="14"/>
<stack id="15" caller="13" frame="15"/>
<stack id="16" caller="13" frame="16"/>
<stack id="17" caller="10" frame="17"/>
<stack id="18" caller="17" frame="18"/>
<stack id="19" caller="2" frame="19"/>
<stack id="20" caller="19" frame="20"/>
<stack id="21" caller="20" frame="21"/>
<stack id="22" caller="21" frame="22"/>
<stack id="23" caller="2" frame="23"/>
<stack id="24" caller="23" frame="24"/>
<stack id="25" caller="2" frame="25"/>
<stack id="26" caller="23" frame="26"/>
<stack id="27" caller="2" frame="27"/>
<stack id="28" caller="27" frame="28"/>
<stack id="29" caller="28" frame="29"/>
<stack id="30" caller="29" frame="12"/>
<stack id="31" caller="29" frame="30"/>
<stack id="32" caller="11" frame="30"/>
<stack id="33" caller="10" frame="31"/>
<stack id="34" caller="33" frame="32"/>
<stack id="35" caller="2" frame="33"/>
<stack id="36" caller="2" frame="34"/>
<stack id="37" caller="29" frame="35"/>
<path id="0" function="0" stack="3" most_work_ns="102363" most_jitter_ns="379"/>
<path id="1" function="1" stack="8" most_work_ns="165508" most_jitter_ns="413"/>
<path id="2" function="2" stack="15" most_work_ns="21291" most_jitter_ns="49387"/>
<path id="3" function="3" stack="14" most_work_ns="176929965" most_jitter_ns="4516698"/>
<path id="4" function="4" stack="25" most_work_ns="695285423" most_jitter_ns="115408702"/>
<path id="5" function="5" stack="16" most_work_ns="17686" most_jitter_ns="32665"/>
<path id="6" function="6" stack="35" most_work_ns="50726" most_jitter_ns="130"/>
<path id="7" function="7" stack="36" most_work_ns="126299" most_jitter_ns="427"/>
<path id="8" function="8" stack="12" most_work_ns="0" most_jitter_ns="0"/>
<path id="9" function="9" stack="18" most_work_ns="0" most_jitter_ns="0"/>
<path id="10" function="8" stack="24" most_work_ns="0" most_jitter_ns="0"/>
<path id="11" function="9" stack="22" most_work_ns="0" most_jitter_ns="0"/>
<path id="12" function="8" stack="26" most_work_ns="0" most_jitter_ns="0"/>
<path id="13" function="8" stack="18" most_work_ns="0" most_jitter_ns="0"/>
<path id="14" function="8" stack="30" most_work_ns="0" most_jitter_ns="0"/>
<path id="15" function="8" stack="31" most_work_ns="0" most_jitter_ns="0"/>
<path id="16" function="8" stack="32" most_work_ns="0" most_jitter_ns="0"/>
<path id="17" function="8" stack="22" most_work_ns="0" most_jitter_ns="0"/>
<path id="18" function="9" stack="34" most_work_ns="0" most_jitter_ns="0"/>
<path id="19" function="8" stack="34" most_work_ns="0" most_jitter_ns="0"/>
<path id="20" function="8" stack="37" most_work_ns="0" most_jitter_ns="0"/>
<group id="0"><run first="0" stride="1" count="2"/></group>
<comm id="0" name="MPI_COMM_WORLD" group="0" ordinal="0" instances="1"/>
<region id="0" name="step"/>
<region id="1" parent="0" name="halo"/>
<floor function="2" comm="0" size="10" variant="0" shortest_ns="1342"/>
<floor function="5" comm="0" size="10" variant="1" shortest_ns="10"/>
<floor function="4" comm="0" size="4" variant="3" shortest_ns="2533"/>
<floor function="6" comm="0" size="65" variant="3" shortest_ns="23865"/>
<floor function="7" size="65" variant="4" shortest_ns="35603"/>
<columns of="cells" names="path comm region partner size messages_sent bytes_sent messages_received bytes_received calls time_ns shortest_ns longest_ns time_squares compute_ns compute_from compute_squares origin synchronised_ns thread"/>
<columns of="sample_cells" names="path time_ns samples cpu_ns passes before span waited region thread"/>
<columns of="threads" names="thread id watched_ns cpu_ns last_path age_ns for_ns system_call fault common_path stretch_ns"/>
<columns of="readings" names="at_ns mpi_ns calls bytes_sent bytes_received resident_bytes peak_bytes paused_ns"/>
<columns of="long_calls" names="started_at time_ns path comm partner"/>
<columns of="regions" names="region entries time_ns shortest_ns longest_ns time_squares cpu_ns peak_growth_bytes flops misnested threads"/>
<columns of="positions" names="activity for_ns path comm partner tag thread"/>
<columns of="pending" names="kind awaited path comm partner tag age_ns"/>
<columns of="collectives" names="comm last_path entered"/>
<columns of="events" names="at_ns time_ns path region partner bytes thread"/>
<details>
<detail rank="0" dropped_events="120">
<cells rows="8">
0 -1 -1 -1 65 0 0 0 0 1 45416023 45416023 45416023 2062615197845551 91427 -1 8358947697;
1 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 165478 0 27383124398;
2 0 1 1 10 20 20000 0 0 20 816646 2143 478598 251700763659 21291 3 144622986;
3 0 1 1 10 0 0 20 20000 20 24947 70 3745 47866338 176929965 4 1566230653907349;
5 0 1 1 10 0 0 0 0 20 9784 30 1201 6726084 17686 2 65381497 3;
4 0 0 -1 4 20 160 20 160 20 525529769 24563893 51274720 14468223822931752 169970566 5 1444962022784966;
6 0 -1 -1 65 0 0 0 0 1 23865 23865 23865 569578094 50726 4 2573144011;
7 -1 -1 -1 65 0 0 0 0 1 35603 35603 35603 1267606343 126299 6 15951599788;
</cells>
<sample_cells rows="15">
8 72649627 6 45261020 0 -1 0 0 -1 1;
9 668869375 36 0 0 -1 0 0 -1 1;
10 29516367 2 23641891 3442346 4 95 13 0;
11 52818397 3 0 6151205 4 95 13 0;
12 33733544 2 28760554 3958776 4 96 13 0;
13 36425927 0 0 0 -1 0 0 -1 1;
14 48096755 4 32321842 5478200 2 88 0 0;
15 49439884 4 30036680 5561500 2 88 0 0;
10 23890589 2 18652507 2796018 4 96 13 0;
16 51353024 3 33290550 0 -1 0 0 -1 1;
12 65855257 4 50077769 7700385 4 95 13 0;
17 7031684 0 0 813194 4 99 14 0;
11 36767152 1 0 4252015 4 99 14 0;
18 39529764 2 0 0 -1 0 0 -1 1;
19 4607369 0 0 0 -1 0 0 -1 1;
</sample_cells>
<threads rows="2">
0 25128 873554679 688945381;
1 25139 873435089 87613661;
</threads>
<readings rows="30">
47729351 0 0 0 0 15613952 15613952;
62886080 480862 5 1000 1000 16179200 16179200;
95359249 25155261 6 1008 1008 16244736 16244736;
125092164 41935582 9 2008 2008 16257024 16257024;
156341376 55651487 13 3016 3016 16281600 16281600;
187601253 75031812 17 4024 4024 16281600 16281600;
220521414 99595706 18 4032 4032 16281600 16281600;
250090954 114513810 21 5032 5032 16281600 16281600;
281340946 128293551 25 6040 6040 16293888 16293888;
312595857 149764606 29 7048 7048 16297984 16297984;
344035084 173444406 29 7048 7048 16297984 16297984;
375092137 186652699 33 8056 8056 16310272 16310272;
406330873 200626161 37 9064 9064 16310272 16310272;
439627018 225059213 38 9072 9072 16314368 16314368;
468838490 245681863 41 10072 10072 16314368 16314368;
500086760 259586301 45 11080 11080 16318464 16318464;
531332356 274632929 49 12088 12088 16318464 16318464;
562580677 299511075 50 12096 12096 16318464 16318464;
593836268 319105261 53 13096 13096 16318464 16318464;
625092029 333039904 57 14104 14104 16318464 16318464;
656333369 349325843 61 15112 15112 16322560 16322560;
702518297 393048459 61 15112 15112 16322560 16322560;
718836750 400600564 62 15120 15120 16322560 16322560;
750104830 423297989 65 16120 16120 16330752 16330752;
781460953 437889009 69 17128 17128 16330752 16330752;
812604746 451732014 73 18136 18136 16330752 16330752;
845517315 476403804 74 18144 18144 16330752 16330752;
875102608 496857331 77 19144 19144 16330752 16330752;
906335645 510757943 81 20152 20152 16330752 16330752;
922195374 526440646 84 20160 20160 16384000 16384000;
</readings>
<long_calls rows="5">
1798899587502921283 51274720 4 0 -1;
1798899586847182290 45416023 0 -1 -1;
1798899587613535033 25610114 4 0 -1;
1798899587207169262 25431836 4 0 -1;
1798899587418374443 25182802 4 0 -1;
</long_calls>
<regions rows="2">
0 20 873278734 41928597 68706404 38792496582229096 688706803 552960 0 0 1;
1 20 984358 7992 514582 298437532728 514192 155648 0 0 1;
</regions>
<events rows="4">
3056689 45416023 0 -1 -1;
48638191 30 1 -1 -1;
57112065 1412 3 -1 1;
57125235 478598 2 -1 1 1000;
</events>
</detail>
<detail rank="1" dropped_events="120">
<cells rows="8">
0 -1 -1 -1 65 0 0 0 0 1 47378330 47378330 47378330 2244706159793272 102363 -1 10478327558;
1 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 165508 0 27393068964;
2 0 1 0 10 20 20000 0 0 20 1508835 1342 892600 838646496925 12248 3 60851303;
3 0 1 0 10 0 0 20 20000 20 10175 50 2193 10127792 176394101 4 1555936307993802;
5 0 1 0 10 0 0 0 0 20 3965 10 841 1849751 14942 2 64513994 3;
4 0 0 -1 4 20 160 20 160 20 173350 2533 34531 2532327130 695285423 5 24837049400528824;
6 0 -1 -1 65 0 0 0 0 1 61882 61882 61882 3829495685 16785 4 281743057;
7 -1 -1 -1 65 0 0 0 0 1 51347 51347 51347 2636524606 109113 6 11905829619;
</cells>
<sample_cells rows="19">
8 99462766 6 63566662 0 -1 0 0 -1 1;
9 707587596 37 0 0 -1 0 0 -1 1;
14 1351054 1 1247022 1023814 2 77 1 0;
12 311233313 28 275846018 9339179 4 95 0 0;
11 61363652 5 0 1839094 4 95 0 0;
12 197965235 18 176742682 5887609 4 96 0 0;
15 17956103 1 13694483 2019539 2 88 1 0;
10 114274499 10 101777944 3424319 4 95 0 0;
10 53969571 4 48332373 1605557 4 96 0 0;
17 1878875 0 0 55942 4 96 0 0;
11 24938244 2 0 741081 4 96 0 0;
13 30295084 0 0 0 -1 0 0 -1 1;
14 18567862 2 16697841 2112102 2 88 0 0;
17 469594 0 0 14056 4 95 0 0;
14 5642344 1 4645375 638636 2 88 4 0;
14 7680198 1 6374382 877497 2 88 1 0;
16 36116423 2 23922297 0 -1 0 0 -1 1;
12 41153408 3 36490193 686957 4 99 0 0;
20 13411887 1 10334701 1515732 2 88 1 0;
</sample_cells>
<threads rows="2">
0 25129 873614089 695418534;
1 25138 873461870 87813668;
</threads>
<readings rows="30">
47586167 0 0 0 0 15613952 15613952;
62601242 15743 5 1000 1000 16236544 16236544;
96727884 50275 6 1008 1008 16293888 16293888;
125096261 67962 9 2008 2008 16297984 16297984;
158593247 157025 13 3016 3016 16314368 16314368;
187585150 168322 17 4024 4024 16318464 16318464;
218834972 172839 18 4032 4032 16318464 16318464;
250084024 174381 21 5032 5032 16322560 16322560;
281334938 197756 25 6040 6040 16338944 16338944;
312607374 309695 29 7048 7048 16338944 16338944;
343844178 309695 29 7048 7048 16338944 16338944;
375086819 1211328 33 8056 8056 16347136 16347136;
406343492 1228314 37 9064 9064 16347136 16347136;
439362832 1239080 41 10072 10072 16347136 16347136;
468839181 1239080 41 10072 10072 16347136 16347136;
500093651 1278850 45 11080 11080 16347136 16347136;
531335962 1283537 49 12088 12088 16347136 16347136;
563468540 1288044 50 12096 12096 16347136 16347136;
593842197 1376556 53 13096 13096 16351232 16351232;
625088405 1465310 57 14104 14104 16351232 16351232;
656332990 1476887 61 15112 15112 16351232 16351232;
702173170 1476887 61 15112 15112 16351232 16351232;
718850121 1494974 65 16120 16120 16363520 16363520;
750582708 1494974 65 16120 16120 16363520 16363520;
781419570 1503307 69 17128 17128 16363520 16363520;
812628011 1572651 73 18136 18136 16363520 16363520;
843839907 1578760 74 18144 18144 16371712 16371712;
875121467 1635545 77 19144 19144 16371712 16371712;
906369927 1692301 81 20152 20152 16371712 16371712;
921842855 1809587 84 20160 20160 16371712 16371712;
</readings>
<long_calls rows="5">
1798899586845132246 47378330 0 -1 -1;
1798899587198126338 892600 2 0;
1798899587155773865 100901 2 0;
1798899587410088035 88202 2 0;
1798899587452224334 82553 2 0;
</long_calls>
<regions rows="2">
0 20 873369151 41929718 68707105 38800173315156856 695198313 442368 0 0 1;
1 20 1626852 3695 898439 857101965258 896777 0 0 0 1;
</regions>
<events rows="4">
656815 47378330 0 -1 -1;
48200654 30 1 -1 -1;
57231384 751 3;
57239837 14121 2 -1 0 1000;
</events>
</detail>
</details>
<totals ranks="2">
<total function="MPI_Init_thread" calls="2" time_ns="92794353" compute_ns="193790" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Comm_rank" calls="2" time_ns="60" compute_ns="330986" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Send" calls="40" time_ns="2325481" compute_ns="33539" messages_sent="40" bytes_sent="40000" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Irecv" calls="40" time_ns="35122" compute_ns="353324066" messages_sent="0" bytes_sent="0" messages_received="40" bytes_received="40000" synchronised_ns="0"/>
<total function="MPI_Allreduce" calls="40" time_ns="525703119" compute_ns="865255989" messages_sent="40" bytes_sent="320" messages_received="40" bytes_received="320" synchronised_ns="0"/>
<total function="MPI_Wait" calls="40" time_ns="13749" compute_ns="32628" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Barrier" calls="2" time_ns="85747" compute_ns="67511" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
<total function="MPI_Finalize" calls="2" time_ns="86950" compute_ns="235412" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0" synchronised_ns="0"/>
</totals>
</mpiprof>
