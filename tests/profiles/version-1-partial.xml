<?xml version="1.0"?>
<mpiprof version="1" producer="mpiprof 0.1.0" ranks="2" mpi_library="Open MPI v4.1.4" flags="cycle_counter">
<setting text="OMPI_MCA_mpi_yield_when_idle=1"/>
<setting text="MPIPROF_OUTPUT=ab.xml"/>
<note text="The program calls MPI_Pcontrol(-1), as it would to mark regions for IPM. Set MPIPROF_PCONTROL=ipm to see them."/>
<node id="0" name="node1"/>
<command id="0" program="known_traffic" line="./known_traffic abort"/>
<rank id="0" state="aborted" end_code="3" node="0" pid="3248" command="0" cpus="0-1" threads="1" started_at="1798876748366647536" wall_ns="382643693" init_ns="381692254" mpi_ns="294976" calls="31" paused_ns="0" user_ns="2542000" system_ns="39108000" runqueue_ns="173828813" involuntary_switches="129" resident_bytes="15724544" peak_resident_bytes="15724544" cost_ns="6143497" work_ns="656463"/>
<rank id="1" state="signalled" end_code="15" node="0" pid="3250" command="0" cpus="0-1" threads="1" started_at="1798876748374738940" wall_ns="396290088" init_ns="373235594" mpi_ns="22482294" calls="31" paused_ns="0" user_ns="9477000" system_ns="35599000" runqueue_ns="191650156" involuntary_switches="114" resident_bytes="15626240" peak_resident_bytes="15626240" cost_ns="550636" work_ns="572200"/>
<function id="0" name="MPI_Init" kind="init"/>
<function id="1" name="MPI_Comm_rank" kind="local"/>
<function id="2" name="MPI_Comm_size" kind="local"/>
<function id="3" name="MPI_Comm_split" kind="manage"/>
<function id="4" name="MPI_Comm_set_name" kind="local"/>
<function id="5" name="MPI_Pcontrol" kind="local"/>
<function id="6" name="MPI_Send" kind="send"/>
<function id="7" name="MPI_Irecv" kind="post" traits="nonblocking"/>
<function id="8" name="MPI_Wait" kind="wait"/>
<function id="9" name="MPI_Allreduce" kind="reduction"/>
<function id="10" name="MPI_Abort" kind="manage"/>
<function id="11" name="MPI_Alltoall" kind="collective"/>
<module id="0" path="./known_traffic" build_id="6b5fcca5c9a181e41ae5c48bad0fc63bb7bafc44"/>
<module id="1" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="93ac61ec5a8eb1396f9fbd350e3169a558528a40"/>
<frame id="0" module="0" offset="0x1141"><symbol function="_start" file="" line="0"/></frame>
<frame id="1" module="1" offset="0x27305"><symbol function="__libc_start_main" file="" line="0"/></frame>
<frame id="2" module="1" offset="0x2724a"></frame>
<frame id="3" module="0" offset="0x13b3"><symbol function="main" file="./known_traffic.c" line="32"/></frame>
<frame id="4" module="0" offset="0x13cc"><symbol function="main" file="./known_traffic.c" line="33"/></frame>
<frame id="5" module="0" offset="0x13e5"><symbol function="main" file="./known_traffic.c" line="34"/></frame>
<frame id="6" module="0" offset="0x1412"><symbol function="main" file="./known_traffic.c" line="36"/></frame>
<frame id="7" module="0" offset="0x142c"><symbol function="main" file="./known_traffic.c" line="37"/></frame>
<frame id="8" module="0" offset="0x1445"><symbol function="main" file="./known_traffic.c" line="38"/></frame>
<frame id="9" module="0" offset="0x144a"><symbol function="main" file="./known_traffic.c" line="39"/></frame>
<frame id="10" module="0" offset="0x12d9"><symbol function="dynamics" file="./known_traffic.c" line="18"/></frame>
<frame id="11" module="0" offset="0x12ec"><symbol function="dynamics" file="./known_traffic.c" line="20"/></frame>
<frame id="12" module="0" offset="0x12a4"><symbol function="exchange" file="./known_traffic.c" line="13"/></frame>
<frame id="13" module="0" offset="0x1264"><symbol function="exchange" file="./known_traffic.c" line="12"/></frame>
<frame id="14" module="0" offset="0x12b5"><symbol function="exchange" file="./known_traffic.c" line="14"/></frame>
<frame id="15" module="0" offset="0x130f"><symbol function="dynamics" file="./known_traffic.c" line="21"/></frame>
<frame id="16" module="0" offset="0x1464"><symbol function="main" file="./known_traffic.c" line="40"/></frame>
<frame id="17" module="0" offset="0x1338"><symbol function="physics" file="./known_traffic.c" line="25"/></frame>
<frame id="18" module="0" offset="0x1342"><symbol function="physics" file="./known_traffic.c" line="26"/></frame>
<frame id="19" module="0" offset="0x1378"><symbol function="physics" file="./known_traffic.c" line="27"/></frame>
<frame id="20" module="0" offset="0x138e"><symbol function="physics" file="./known_traffic.c" line="28"/></frame>
<frame id="21" module="0" offset="0x147d"><symbol function="main" file="./known_traffic.c" line="41"/></frame>
<frame id="22" module="0" offset="0x14bc"><symbol function="main" file="./known_traffic.c" line="43"/></frame>
<frame id="23" module="0" offset="0x14fd"><symbol function="main" file="./known_traffic.c" line="44"/></frame>
<stack id="0" frame="0"/>
<stack id="1" caller="0" frame="1"/>
<stack id="2" caller="1" frame="2"/>
<stack id="3" caller="2" frame="3"/>
<stack id="4" caller="2" frame="4"/>
<stack id="5" caller="2" frame="5"/>
<stack id="6" caller="2" frame="6"/>
<stack id="7" caller="2" frame="7"/>
<stack id="8" caller="2" frame="8"/>
<stack id="9" caller="2" frame="9"/>
<stack id="10" caller="9" frame="10"/>
<stack id="11" caller="9" frame="11"/>
<stack id="12" caller="11" frame="12"/>
<stack id="13" caller="11" frame="13"/>
<stack id="14" caller="11" frame="14"/>
<stack id="15" caller="9" frame="15"/>
<stack id="16" caller="2" frame="16"/>
<stack id="17" caller="16" frame="17"/>
<stack id="18" caller="16" frame="18"/>
<stack id="19" caller="18" frame="12"/>
<stack id="20" caller="18" frame="13"/>
<stack id="21" caller="18" frame="14"/>
<stack id="22" caller="16" frame="19"/>
<stack id="23" caller="16" frame="20"/>
<stack id="24" caller="2" frame="21"/>
<stack id="25" caller="2" frame="22"/>
<stack id="26" caller="2" frame="23"/>
<path id="0" function="0" stack="3" most_work_ns="132848" most_jitter_ns="294"/>
<path id="1" function="1" stack="4" most_work_ns="87700" most_jitter_ns="391"/>
<path id="2" function="2" stack="5" most_work_ns="8953" most_jitter_ns="80"/>
<path id="3" function="3" stack="6" most_work_ns="13480" most_jitter_ns="147"/>
<path id="4" function="4" stack="7" most_work_ns="11386" most_jitter_ns="150"/>
<path id="5" function="5" stack="8" most_work_ns="11897" most_jitter_ns="133"/>
<path id="6" function="5" stack="10" most_work_ns="11737" most_jitter_ns="109"/>
<path id="7" function="6" stack="12" most_work_ns="19248" most_jitter_ns="38222"/>
<path id="8" function="7" stack="13" most_work_ns="18127" most_jitter_ns="33655"/>
<path id="9" function="8" stack="14" most_work_ns="15723" most_jitter_ns="30819"/>
<path id="10" function="5" stack="15" most_work_ns="5748" most_jitter_ns="81"/>
<path id="11" function="5" stack="17" most_work_ns="9624" most_jitter_ns="107"/>
<path id="12" function="6" stack="19" most_work_ns="610" most_jitter_ns="33"/>
<path id="13" function="7" stack="20" most_work_ns="8042" most_jitter_ns="57"/>
<path id="14" function="8" stack="21" most_work_ns="610" most_jitter_ns="0"/>
<path id="15" function="9" stack="22" most_work_ns="13880" most_jitter_ns="140"/>
<path id="16" function="5" stack="23" most_work_ns="6089" most_jitter_ns="83"/>
<path id="17" function="5" stack="24" most_work_ns="5748" most_jitter_ns="81"/>
<path id="18" function="10" stack="25" most_work_ns="0" most_jitter_ns="0"/>
<path id="19" function="11" stack="26" most_work_ns="0" most_jitter_ns="0"/>
<group id="0"><run first="0" stride="1" count="2"/></group>
<comm id="0" name="MPI_COMM_WORLD" group="0" ordinal="0" instances="1"/>
<comm id="1" name="abort" group="0" ordinal="1" created_by="3" instances="1"/>
<floor function="3" comm="0" size="65" variant="4" shortest_ns="96504"/>
<floor function="6" comm="0" size="10" variant="0" shortest_ns="1081"/>
<floor function="8" comm="0" size="10" variant="1" shortest_ns="10"/>
<floor function="6" comm="0" size="12" variant="0" shortest_ns="113018"/>
<floor function="8" comm="0" size="12" variant="1" shortest_ns="10"/>
<floor function="9" comm="1" size="4" variant="3" shortest_ns="7220"/>
<!-- Each row ends with a semicolon, and leaves out zeros and absent ids (-1) at its end.
  cells: path comm region partner size messages_sent bytes_sent messages_received bytes_received calls time_ns shortest_ns longest_ns time_squares compute_ns compute_from compute_squares origin synchronised_ns
  samples: at_ns mpi_ns calls bytes_sent bytes_received resident_bytes
  long_calls: started_at time_ns path comm partner
  regions: region entries time_ns shortest_ns longest_ns time_squares cpu_ns peak_growth_bytes flops misnested
  positions: activity for_ns path comm partner tag
  pending: kind awaited path comm partner tag age_ns
  collectives: comm last_path entered
  events: at_ns time_ns path region partner bytes thread -->
<details>
<detail rank="0" dropped_events="0">
<cells rows="19">
0 -1 -1 -1 65 0 0 0 0 1 381692254 381692254 381692254 145688976993178112 132848 -1 17648655986;
1 -1 -1 -1 65 0 0 0 0 1 2804 2804 2804 7863451 86248 0 7438839208;
2 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 8943 1 79983434;
3 0 -1 -1 65 0 0 0 0 1 96504 96504 96504 9313023778 13480 2 181713523;
4 1 -1 -1 65 0 0 0 0 1 871 871 871 759164 9333 3 87122224;
5 -1 -1 -1 65 0 0 0 0 1 180 180 180 32497 10555 4 111423899;
6 -1 -1 -1 65 0 0 0 0 1 0 0 0 0 11737 5 137769269;
7 0 -1 1 10 5 5000 0 0 5 27701 1081 15413 291330834 17225 8 292945750;
8 0 -1 1 10 0 0 5 5000 5 1932 30 1452 2243792 17535 6 278707264;
9 0 -1 1 10 0 0 0 0 5 350 10 240 62085 15683 7 237869397 8;
10 -1 -1 -1 65 0 0 0 0 1 10 10 10 100 5748 9 33046153;
11 -1 -1 -1 65 0 0 0 0 1 10 10 10 100 9624 10 92628345;
12 0 -1 1 12 1 3000 0 0 1 131115 131115 131115 17191315964 610 13 373213;
13 0 -1 1 12 0 0 1 3000 1 60 60 60 3611 8042 11 64673776;
14 0 -1 1 12 0 0 0 0 1 10 10 10 100 510 -1 0 13;
15 1 -1 -1 4 1 8 1 8 1 7220 7220 7220 52139596 11016 14 121361937;
16 -1 -1 -1 65 0 0 0 0 1 10 10 10 100 5768 15 33276841;
17 -1 -1 -1 65 0 0 0 0 1 10 10 10 100 5748 16 33046153;
18 -1 -1 -1 65 0 0 0 0 1 26159 26159 26159 684293281 9584 -1 91853056;
</cells>
<samples rows="12">
32144707 0 0 0 0 9334784;
76146860 0 0 0 0 12398592;
96063110 0 0 0 0 12398592;
130620319 0 0 0 0 12398592;
158295748 0 0 0 0 12795904;
192022046 0 0 0 0 14434304;
219169737 0 0 0 0 14434304;
250298970 0 0 0 0 14434304;
281425970 0 0 0 0 14684160;
313555375 0 0 0 0 14684160;
344689255 0 0 0 0 14684160;
375840431 0 0 0 0 15056896;
</samples>
<long_calls rows="5">
1798876748367056596 381692254 0 -1 -1;
1798876748749094075 131115 12 0 1;
1798876748748860356 96504 3 0 -1;
1798876748749265070 26159 18 -1 -1;
1798876748749023710 15413 7 0 1;
</long_calls>
<positions rows="1">
1 26159 18 -1 -1 -1;
</positions>
<collectives rows="2">
0 3 1;
1 15 1;
</collectives>
</detail>
<detail rank="1" dropped_events="0">
<cells rows="19">
0 -1 -1 -1 65 0 0 0 0 1 373235594 373235594 373235594 139304809265832144 121531 -1 14769870608;
1 -1 -1 -1 65 0 0 0 0 1 3264 3264 3264 10659389 87700 0 7691443051;
2 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 8953 1 80162669;
3 0 -1 -1 65 0 0 0 0 1 549950 549950 549950 302445739253 11366 2 129207836;
4 1 -1 -1 65 0 0 0 0 1 1121 1121 1121 1258152 11386 3 129663595;
5 -1 -1 -1 65 0 0 0 0 1 180 180 180 32497 11897 4 141556563;
6 -1 -1 -1 65 0 0 0 0 1 10 10 10 100 10265 5 105376765;
7 0 -1 0 10 5 5000 0 0 5 21992 1482 10305 149803358 19248 8 366289784;
8 0 -1 0 10 0 0 5 5000 5 490 20 360 134702 18127 6 292256495;
9 0 -1 0 10 0 0 0 0 5 2043 10 1742 3088210 15723 7 239416511 8;
10 -1 -1 -1 65 0 0 0 0 1 0 0 0 0 5738 9 32931110;
11 -1 -1 -1 65 0 0 0 0 1 10 10 10 100 9383 10 88052290;
12 0 -1 0 12 1 3000 0 0 1 113018 113018 113018 12773215996 470 13 221561;
13 0 -1 0 12 0 0 1 3000 1 30 30 30 903 6209 11 38554982;
14 0 -1 0 12 0 0 0 0 1 10 10 10 100 610 -1 0 13;
15 1 -1 -1 4 1 8 1 8 1 26359 26359 26359 694814542 13880 14 192674211;
16 -1 -1 -1 65 0 0 0 0 1 10 10 10 100 6089 15 37076974;
17 -1 -1 -1 65 0 0 0 0 1 10 10 10 100 5678 16 32245064;
19 0 -1 -1 65 0 0 0 0 1 21763767 21763767 21763767 473661554030289 8332 -1 69422224;
</cells>
<samples rows="12">
35191715 0 0 0 0 9375744;
68018901 0 0 0 0 12288000;
94134603 0 0 0 0 12288000;
125233881 0 0 0 0 14299136;
160008874 0 0 0 0 14299136;
190355209 0 0 0 0 14299136;
223929751 0 0 0 0 14299136;
251066036 0 0 0 0 14524416;
282187387 0 0 0 0 14524416;
313307867 0 0 0 0 14524416;
344425272 0 0 0 0 15003648;
375520524 1712736 30 8008 8008 15626240;
</samples>
<long_calls rows="5">
1798876748375060069 373235594 0 -1 -1;
1798876748749265260 21763767 19 0 -1;
1798876748748406980 549950 3 0 -1;
1798876748749091261 113018 12 0;
1798876748749218781 26359 15 1 -1;
</long_calls>
<positions rows="1">
1 21763767 19 0 -1 -1;
</positions>
<collectives rows="2">
0 19 2;
1 15 1;
</collectives>
</detail>
</details>
<totals ranks="2">
<total function="MPI_Init" calls="2" time_ns="754927848" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_rank" calls="2" time_ns="6068" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_size" calls="2" time_ns="60" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_split" calls="2" time_ns="646454" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_set_name" calls="2" time_ns="1992" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Pcontrol" calls="12" time_ns="440" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Send" calls="12" time_ns="293826" messages_sent="12" bytes_sent="16000" messages_received="0" bytes_received="0"/>
<total function="MPI_Irecv" calls="12" time_ns="2512" messages_sent="0" bytes_sent="0" messages_received="12" bytes_received="16000"/>
<total function="MPI_Wait" calls="12" time_ns="2413" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Allreduce" calls="2" time_ns="33579" messages_sent="2" bytes_sent="16" messages_received="2" bytes_received="16"/>
<total function="MPI_Abort" calls="1" time_ns="26159" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Alltoall" calls="1" time_ns="21763767" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
</totals>
</mpiprof>
