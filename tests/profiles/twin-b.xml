<?xml version="1.0"?>
<mpiprof version="1" producer="mpiprof 0.1.0" ranks="2" mpi_library="Open MPI v4.1.4" flags="cycle_counter">
<setting text="OMPI_MCA_pml=ob1"/>
<setting text="OMPI_MCA_mpi_yield_when_idle=1"/>
<setting text="MPIPROF_OUTPUT=twin-b.xml"/>
<setting text="MPIPROF_PCONTROL=ipm"/>
<setting text="OMP_NUM_THREADS=1"/>
<node id="0" name="vm"/>
<command id="0" program="model" line="./model steps=2 dynamics=200 serial=100"/>
<rank id="0" state="finalized" end_code="0" node="0" pid="466" command="0" cpus="0-1" threads="1" started_at="1798890986040271949" wall_ns="618891826" init_ns="203602492" mpi_ns="10694987" calls="9" paused_ns="0" user_ns="12283000" system_ns="22030000" runqueue_ns="10858163" involuntary_switches="58" resident_bytes="15466496" peak_resident_bytes="15466496" cost_ns="586366" work_ns="404594347"/>
<rank id="1" state="finalized" end_code="0" node="0" pid="468" command="0" cpus="0-1" threads="1" started_at="1798890986063187518" wall_ns="595976917" init_ns="183819610" mpi_ns="7439128" calls="9" paused_ns="0" user_ns="5284000" system_ns="29284000" runqueue_ns="6722514" involuntary_switches="110" resident_bytes="15454208" peak_resident_bytes="15454208" cost_ns="742348" work_ns="404718179"/>
<function id="0" name="MPI_Init" kind="init"/>
<function id="1" name="MPI_Comm_rank" kind="local"/>
<function id="2" name="MPI_Comm_size" kind="local"/>
<function id="3" name="MPI_Sendrecv" kind="receive"/>
<function id="4" name="MPI_Allreduce" kind="reduction"/>
<function id="5" name="MPI_Barrier" kind="barrier"/>
<function id="6" name="MPI_Finalize" kind="finalize"/>
<module id="0" path="/models/model" build_id="d6b401e429cc97c39626790a6ba8225a293bb216"/>
<module id="1" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="93ac61ec5a8eb1396f9fbd350e3169a558528a40"/>
<frame id="0" module="0" offset="0x1261"><symbol function="_start" file="" line="0"/></frame>
<frame id="1" module="1" offset="0x27305"><symbol function="__libc_start_main" file="" line="0"/></frame>
<frame id="2" module="1" offset="0x2724a"></frame>
<frame id="3" module="0" offset="0x114f"><symbol function="main" file="/models/model.c" line="51"/></frame>
<frame id="4" module="0" offset="0x116d"><symbol function="main" file="/models/model.c" line="53"/></frame>
<frame id="5" module="0" offset="0x117c"><symbol function="main" file="/models/model.c" line="54"/></frame>
<frame id="6" module="0" offset="0x1197"><symbol function="main" file="/models/model.c" line="57"/></frame>
<frame id="7" module="0" offset="0x143a"><symbol function="dynamics" file="/models/model.c" line="35"/></frame>
<frame id="8" module="0" offset="0x119c"><symbol function="main" file="/models/model.c" line="58"/></frame>
<frame id="9" module="0" offset="0x1520"><symbol function="chemistry" file="/models/model.c" line="45"/></frame>
<frame id="10" module="0" offset="0x1204"><symbol function="main" file="/models/model.c" line="65"/></frame>
<frame id="11" module="0" offset="0x1209"><symbol function="main" file="/models/model.c" line="66"/></frame>
<stack id="0" frame="0"/>
<stack id="1" caller="0" frame="1"/>
<stack id="2" caller="1" frame="2"/>
<stack id="3" caller="2" frame="3"/>
<stack id="4" caller="2" frame="4"/>
<stack id="5" caller="2" frame="5"/>
<stack id="6" caller="2" frame="6"/>
<stack id="7" caller="6" frame="7"/>
<stack id="8" caller="2" frame="8"/>
<stack id="9" caller="8" frame="9"/>
<stack id="10" caller="2" frame="10"/>
<stack id="11" caller="2" frame="11"/>
<path id="0" function="0" stack="3" most_work_ns="154371" most_jitter_ns="495"/>
<path id="1" function="1" stack="4" most_work_ns="85488" most_jitter_ns="293"/>
<path id="2" function="2" stack="5" most_work_ns="13069" most_jitter_ns="127"/>
<path id="3" function="3" stack="7" most_work_ns="200230258" most_jitter_ns="66345"/>
<path id="4" function="4" stack="9" most_work_ns="203953873" most_jitter_ns="3708941"/>
<path id="5" function="5" stack="10" most_work_ns="36074" most_jitter_ns="249"/>
<path id="6" function="6" stack="11" most_work_ns="27220" most_jitter_ns="218"/>
<group id="0"><run first="0" stride="1" count="2"/></group>
<comm id="0" name="MPI_COMM_WORLD" group="0" ordinal="0" instances="1"/>
<region id="0" name="step"/>
<region id="1" parent="0" name="chemistry"/>
<floor function="3" comm="0" size="13" variant="1" shortest_ns="24516"/>
<floor function="4" comm="0" size="4" variant="3" shortest_ns="20050"/>
<floor function="5" comm="0" size="65" variant="3" shortest_ns="14201"/>
<floor function="6" size="65" variant="4" shortest_ns="26179"/>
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
<cells rows="7">
0 -1 -1 -1 65 0 0 0 0 1 203602492 203602492 203602492 41453974928238128 136775 -1 18707501958;
1 -1 -1 -1 65 0 0 0 0 1 30 30 30 903 85488 0 7308260065;
2 -1 -1 -1 65 0 0 0 0 1 70 70 70 4915 12829 1 164589998;
3 0 0 1 13 2 16000 2 16000 2 6851437 24516 6826920 46607447756297 200230258 2 20046080310220224;
4 0 1 -1 4 2 16 2 16 2 3802529 31677 3770851 14220328239037 203855762 3 20785408952638232;
5 0 -1 -1 65 0 0 0 0 1 14742 14742 14742 217330561 36074 4 1301345449;
6 -1 -1 -1 65 0 0 0 0 1 26179 26179 26179 685356202 26329 5 693244372;
</cells>
<samples rows="20">
37966066 0 0 0 0 8773632;
74800744 0 0 0 0 12320768;
93896326 0 0 0 0 12320768;
128219593 0 0 0 0 12320768;
162815500 0 0 0 0 12320768;
190703394 0 0 0 0 14819328;
219805822 100 3 0 0 15228928;
250909334 100 3 0 0 15228928;
284449896 100 3 0 0 15228928;
313561768 6827020 4 8000 8000 15314944;
346807196 6827020 4 8000 8000 15314944;
378195166 6827020 4 8000 8000 15314944;
407281109 6827020 4 8000 8000 15314944;
438362989 6858698 5 8008 8008 15360000;
471961127 6858698 5 8008 8008 15360000;
501048722 6858698 5 8008 8008 15360000;
532141539 6883215 6 16008 16008 15360000;
563232713 6883215 6 16008 16008 15360000;
594391508 6883215 6 16008 16008 15360000;
618891826 10694988 9 16016 16016 15466496;
</samples>
<long_calls rows="5">
1798890986040619550 203602492 0 -1 -1;
1798890986344467253 6826920 3 0 1;
1798890986655289597 3770851 4 0 -1;
1798890986455069073 31677 4 0 -1;
1798890986659137595 26179 6 -1 -1;
</long_calls>
<regions rows="2">
0 2 414730634 203958507 210772127 86023962421262624 3656392 131072;
1 2 207651411 103801399 103850012 21559555625973792 2204842;
</regions>
</detail>
<detail rank="1" dropped_events="0">
<cells rows="7">
0 -1 -1 -1 65 0 0 0 0 1 183819610 183819610 183819610 33789649327466616 154371 -1 23830650791;
1 -1 -1 -1 65 0 0 0 0 1 20 20 20 401 78287 0 6128940670;
2 -1 -1 -1 65 0 0 0 0 1 60 60 60 3611 13069 1 170815083;
3 0 0 0 13 2 16000 2 16000 2 3693816 30976 3662839 13417355438703 200194227 2 20038865220440124;
4 0 1 -1 4 2 16 2 16 2 3704171 20050 3684121 13573155613004 203953873 3 20805469281172164;
5 0 -1 -1 65 0 0 0 0 1 14201 14201 14201 201677596 35873 4 1286934242;
6 -1 -1 -1 65 0 0 0 0 1 26860 26860 26860 721477415 27220 5 740975926;
</cells>
<samples rows="20">
31906608 0 0 0 0 8814592;
65975684 0 0 0 0 12374016;
94096538 0 0 0 0 12374016;
127960747 0 0 0 0 12374016;
157137857 0 0 0 0 12374016;
189396845 80 3 0 0 15273984;
219557211 80 3 0 0 15273984;
250709848 80 3 0 0 15273984;
281825369 80 3 0 0 15273984;
312933429 3662919 4 8000 8000 15364096;
344045174 3662919 4 8000 8000 15364096;
375171972 3662919 4 8000 8000 15364096;
407283068 7347041 5 8008 8008 15417344;
438636416 7347041 5 8008 8008 15417344;
469790775 7347041 5 8008 8008 15417344;
500913777 7378018 6 16008 16008 15417344;
532023229 7378018 6 16008 16008 15417344;
563171309 7378018 6 16008 16008 15417344;
594280190 7378018 6 16008 16008 15417344;
595976917 7439130 9 16016 16016 15454208;
</samples>
<long_calls rows="5">
1798890986063603142 183819610 0 -1 -1;
1798890986451416515 3684121 4 0 -1;
1798890986347631209 3662839 3 0;
1798890986555177846 30976 3 0;
1798890986659137575 26860 6 -1 -1;
</long_calls>
<regions rows="2">
0 2 411537736 203957618 207580117 84688215593470336 4621821;
1 2 207651144 103801461 103849683 21559500093777788 2893896;
</regions>
</detail>
</details>
<totals ranks="2">
<total function="MPI_Init" calls="2" time_ns="387422102" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_rank" calls="2" time_ns="50" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Comm_size" calls="2" time_ns="130" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Sendrecv" calls="4" time_ns="10545253" messages_sent="4" bytes_sent="32000" messages_received="4" bytes_received="32000"/>
<total function="MPI_Allreduce" calls="4" time_ns="7506700" messages_sent="4" bytes_sent="32" messages_received="4" bytes_received="32"/>
<total function="MPI_Barrier" calls="2" time_ns="28943" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
<total function="MPI_Finalize" calls="2" time_ns="53039" messages_sent="0" bytes_sent="0" messages_received="0" bytes_received="0"/>
</totals>
</mpiprof>
