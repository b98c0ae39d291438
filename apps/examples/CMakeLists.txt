# Builds <name>.cpp as example_<name>, with a test that its output matches a regular expression.
function(carom_add_example name expected_output)
  add_executable(example_${name} ${name}.cpp)
  carom_compile_options(example_${name})
  target_link_libraries(example_${name} PRIVATE carom::carom)
  if(CAROM_BUILD_TESTS)
    add_test(NAME example.${name} COMMAND example_${name})
    set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected_output}")
  endif()
endfunction()

carom_add_example(arrow [[^hit figure 1 in the head
hit figure 2 in the right arm
hit figure 3 in the torso
missed
the right arm of figure 1 touches the left arm of figure 2
$]])
carom_add_example(moving_octree "frame 3: 200 balls, 100 pairs.*frame 5: 100 balls, 0 pairs")

carom_add_example(own_integrator "^(energy (1.000|0.999|1.001) of the start, [1-9][0-9]?% of it in springs\n)+$")

# Grains and fluid end at about one speed, and so share the momentum as they do the mass: 2,145 to 2,000.
carom_add_example(coupled_fluid "time 1.5: the grains have 5[12]% of the momentum, and the total is 1.00 of the start")

carom_add_example(elastic_plastic "1 to 1: restitution 1.00\n.*1 to 4: restitution 0.50\n.*1 to 16: restitution 0.25\n")

carom_add_example(lennard_jones "^spacing 1.0902, energy -8.6102 for each atom\nthe lattice sums give 1.0902 and -8.6102\n$")
carom_add_example(dam_break "the flow is (0.9[5-9]|1.0[0-5]) of Ritter's and the depth (0.9|1.0)")
if(CAROM_BUILD_TESTS)
  set_tests_properties(example.dam_break PROPERTIES LABELS not_sanitized)
endif()

# The start of a scene, with its golden digest.
function(carom_add_scene_test scene digest)
  add_test(NAME example.${scene} COMMAND carom_command run ${CMAKE_CURRENT_SOURCE_DIR}/${scene}.toml --steps 4000)
  set_tests_properties(example.${scene} PROPERTIES PASS_REGULAR_EXPRESSION "digest +${digest}"
                                                   FAIL_REGULAR_EXPRESSION warning LABELS not_sanitized)
endfunction()

if(CAROM_BUILD_TESTS AND TARGET carom_command)
  carom_add_scene_test(bouncing 38c0a31172a74ccd)
  carom_add_scene_test(brazilian 79abe4a1ff45a3fb)
  carom_add_scene_test(drum 4329a9de359b693b)
  carom_add_scene_test(heap 9fe7090b9f50a81b)
  carom_add_scene_test(hopper 41bfec4a54287762)
  carom_add_scene_test(rods 84cd95efe564dfb0)
  carom_add_scene_test(shear_cell e353d3fd06accd34)
  carom_add_scene_test(silo a57e6b1a997ef040)
  carom_add_scene_test(triaxial 8890113989c458bb)
  carom_add_scene_test(vibrated_bed e7fac94a93064e47)
endif()
