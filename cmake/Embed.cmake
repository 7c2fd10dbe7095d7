# heddle_embed(TARGET FILE...) makes each file, given relative to the current folder, available to TARGET as
#     std::string_view text =
#     #include "embedded/FILE.inc"
#         ;
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${INPUT} text)
    file(WRITE ${OUTPUT} "R\"heddle_embed(${text})heddle_embed\"\n")
    return()
endif()

function(heddle_embed target)
    foreach(file IN LISTS ARGN)
        set(input ${CMAKE_CURRENT_SOURCE_DIR}/${file})
        set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${file}.inc)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${input}
            COMMENT "Embedding ${file}"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endforeach()
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
