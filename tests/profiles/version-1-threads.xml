<?xml version="1.0"?>
<mpiprof version="1" producer="mpiprof 0.1.0" ranks="2" mpi_library="Open MPI v4.1.4" flags="cycle_counter">
<setting text="OMPI_MCA_pml=ob1"/>
<setting text="OMPI_MCA_mpi_yield_when_idle=1"/>
<setting text="OMP_WAIT_POLICY=passive"/>
<setting text="MPIPROF_OUTPUT=asking.xml"/>
<setting text="OMP_NUM_THREADS=1"/>
<node id="0" name="node1"/>
<command id="0" program="teams" line="./teams asking"/>
<rank id="0" state="finalized" end_code="0" node="0" pid="24674" command="0" cpus="0-1" threads="9" started_at="1798889765898371051" wall_ns="868753125" init_ns="57470253" mpi_ns="726919896" calls="203" paused_ns="0" user_ns="93894000" system_ns="634053000" runqueue_ns="30930606" involuntary_switches="962" resident_bytes="15953920" peak_resident_bytes="15953920" cost_ns="721023" work_ns="6216070087"/>
<rank id="1" state="finalized" end_code="0" node="0" pid="24675" command="0" cpus="0-1" threads="9" started_at="1798889765903112050" wall_ns="864012170" init_ns="52168252" mpi_ns="252023" calls="203" paused_ns="0" user_ns="4288000" system_ns="25205000" runqueue_ns="7142709" involuntary_switches="143" resident_bytes="16211968" peak_resident_bytes="16211968" cost_ns="604004" work_ns="6940045650"/>
<function id="0" name="MPI_Init_thread" kind="init"/>
<function id="1" name="MPI_Comm_rank" kind="local"/>
<function id="2" name="MPI_Barrier" kind="barrier"/>
<function id="3" name="MPI_Finalize" kind="finalize"/>
<module id="0" path="/opt/example/teams" build_id="9e6db475a6174cc8a1c551fcc55c27424b45e5d7"/>
<module id="1" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="93ac61ec5a8eb1396f9fbd350e3169a558528a40"/>
<module id="2" path="/lib/x86_64-linux-gnu/libgomp.so.1" build_id="3856f0954e1931eebc020ca4a4e6bef40f4f7765"/>
<frame id="0" module="0" offset="0x1331"><symbol function="_start" file="" line="0"/></frame>
<frame id="1" module="1" offset="0x27305"><symbol function="__libc_start_main" file="" line="0"/></frame>
<frame id="2" module="1" offset="0x2724a"></frame>
<frame id="3" module="0" offset="0x113d"><symbol function="main" file="/opt/example/teams.c" line="66"/></frame>
<frame id="4" module="0" offset="0x1150"><symbol function="main" file="/opt/example/teams.c" line="67"/></frame>
<frame id="5" module="1" offset="0x1098ec"></frame>
<frame id="6" module="1" offset="0x891f5"></frame>
<frame id="7" module="2" offset="0x1cd8e"></frame>
<frame id="8" module="0" offset="0x14c5"><symbol function="step" file="/opt/example/teams.c" line="45"/></frame>
<frame id="9" module="0" offset="0x1224"><symbol function="step" file="/opt/example/teams.c" line="42"/><symbol function="main" file="/opt/example/teams.c" line="72"/></frame>
<frame id="10" module="2" offset="0x140b6"><symbol function="GOMP_parallel" file="" line="0"/></frame>
<frame id="11" module="0" offset="0x11d5"><symbol function="work_and_meet" file="/opt/example/teams.c" line="32"/><symbol function="step" file="/opt/example/teams.c" line="60"/><symbol function="main" file="/opt/example/teams.c" line="72"/></frame>
<frame id="12" module="0" offset="0x12d9"><symbol function="main" file="/opt/example/teams.c" line="77"/></frame>
<stack id="0" frame="0"/>
<stack id="1" caller="0" frame="1"/>
<stack id="2" caller="1" frame="2"/>
<stack id="3" caller="2" frame="3"/>
<stack id="4" caller="2" frame="4"/>
<stack id="5" frame="5"/>
<stack id="6" caller="5" frame="6"/>
<stack id="7" caller="6" frame="7"/>
<stack id="8" caller="7" frame="8"/>
<stack id="9" caller="2" frame="9"/>
<stack id="10" caller="9" frame="10"/>
<stack id="11" caller="10" frame="8"/>
<stack id="12" caller="2" frame="11"/>
<stack id="13" caller="2" frame="12"/>
<path id="0" function="0" stack="3" most_work_ns="130355" most_jitter_ns="456"/>
<path id="1" function="1" stack="4" most_work_ns="87421" most_jitter_ns="343"/>
<path id="2" function="1" stack="8" most_work_ns="6131853010" most_jitter_ns="1407451540"/>
<path id="3" function="1" stack="11" most_work_ns="2172562" most_jitter_ns="6652329"/>
<path id="4" function="2" stack="12" most_work_ns="809039668" most_jitter_ns="18019265"/>
<path id="5" function="3" stack="13" most_work_ns="44506" most_jitter_ns="271"/>
<group id="0"><run first="0" stride="1" count="2"/></group>
<comm id="0" name="MPI_COMM_WORLD" group="0" ordinal="0" instances="1"/>
<floor function="2" comm="0" size="65" variant="3" shortest_ns="2653"/>
<floor function="3" size="65" variant="4" shortest_ns="23885"/>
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
<cells rows="6">
0 -1 -1 -1 65 0 0 0 0 1 57470253 57470253 57470253 3302830023434900 130355 -1 16992617178;
1 -1 -1 -1 65 0 0 0 0 1 20 20 20 401 69824 0 4875508865;
2 -1 -1 -1 65 0 0 0 0 160 30431 10 1101 12605928 6131853010 2 247378382348971392;
3 -1 -1 -1 65 0 0 0 0 20 4436 30 781 1668507 1803027 4 431755640100;
4 0 -1 -1 65 0 0 0 0 20 726861124 35985984 39826160 26432116467914608 82169465 3 337608363581395;
5 -1 -1 -1 65 0 0 0 0 1 23885 23885 23885 570534565 44406 4 1971953052;
</cells>
<samples rows="28">
31817585 0 0 0 0 12554240;
62917422 376485 11 0 0 15900672;
94006093 31465155 11 0 0 15900672;
125103997 58418807 21 0 0 15941632;
157192519 86341193 31 0 0 15941632;
188280559 113275596 41 0 0 15941632;
219368248 144363285 41 0 0 15941632;
250504530 171316737 51 0 0 15941632;
281620782 198250038 61 0 0 15941632;
312715502 225202188 71 0 0 15941632;
344816813 253150793 81 0 0 15941632;
375935979 284269960 81 0 0 15941632;
407516769 311654899 91 0 0 15941632;
437626399 337568719 101 0 0 15941632;
469745417 365520139 111 0 0 15941632;
500849821 396624544 111 0 0 15941632;
531992062 423581991 121 0 0 15941632;
563102125 450581111 131 0 0 15941632;
594212899 477489810 141 0 0 15941632;
625321064 507010281 151 0 0 15941632;
656415884 535532859 151 0 0 15941632;
688508712 563441935 161 0 0 15945728;
719606567 590346273 171 0 0 15953920;
750707626 617267716 181 0 0 15953920;
781798049 648358139 181 0 0 15953920;
812894321 675280745 191 0 0 15953920;
843991114 702202298 201 0 0 15953920;
868753125 726919902 203 0 0 15953920;
</samples>
<long_calls rows="5">
1798889765898677731 57470253 0 -1 -1;
1798889766727229723 39826160 4 0 -1;
1798889766484376371 37726247 4 0 -1;
1798889766363259044 36539515 4 0 -1;
1798889765960912298 36430261 4 0 -1;
</long_calls>
</detail>
<detail rank="1" dropped_events="0">
<cells rows="6">
0 -1 -1 -1 65 0 0 0 0 1 52168252 52168252 52168252 2721526541837881 115152 -1 13260191678;
1 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 87421 0 7642477702;
2 -1 -1 -1 65 0 0 0 0 160 24894 10 1211 10511142 6128586341 2 247112794402373440;
3 -1 -1 -1 65 0 0 0 0 20 2603 30 330 450753 2172562 1 2448675906100;
4 0 -1 -1 65 0 0 0 0 20 200551 2653 30966 3169329647 809039668 3 32743493916608328;
5 -1 -1 -1 65 0 0 0 0 1 23945 23945 23945 573408789 44506 4 1980857772;
</cells>
<samples rows="28">
32057295 0 0 0 0 12529664;
63154999 270 11 0 0 16060416;
94249097 31567 14 0 0 16199680;
125347903 32268 21 0 0 16199680;
156441812 38267 31 0 0 16199680;
188547049 42333 41 0 0 16199680;
219685624 48392 51 0 0 16199680;
250799272 48392 51 0 0 16199680;
281897808 71437 61 0 0 16199680;
312988151 85919 71 0 0 16199680;
344075069 99108 81 0 0 16199680;
375176699 99108 81 0 0 16199680;
407283038 112138 91 0 0 16199680;
438387752 126349 101 0 0 16199680;
469483534 134682 111 0 0 16199680;
500868609 141462 121 0 0 16199680;
531953835 141462 121 0 0 16199680;
563048134 149885 131 0 0 16199680;
594152553 156825 141 0 0 16199680;
625246902 163745 151 0 0 16199680;
657330857 163745 151 0 0 16199680;
688421431 169524 161 0 0 16199680;
719518023 195102 171 0 0 16203776;
750621466 215133 181 0 0 16211968;
781719851 219689 191 0 0 16211968;
812813039 219689 191 0 0 16211968;
843901769 224396 201 0 0 16211968;
864012170 252028 203 0 0 16211968;
</samples>
<long_calls rows="5">
1798889765903384679 52168252 0 -1 -1;
1798889765997292785 30966 4 0 -1;
1798889766602505470 24777 4 0 -1;
1798889766767100274 23945 5 -1 -1;
1798889766642716018 19248 4 0 -1;
</long_calls>
</detail>
</details>
<totals ranks="2">
<total function="MPI_Init_thread" calls="2" time_ns="109638505" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_rank" calls="362" time_ns="62414" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Barrier" calls="40" time_ns="727061675" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Finalize" calls="2" time_ns="47830" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
</totals>
</mpiprof>
