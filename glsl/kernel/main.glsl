// Outputs are variables that start at zero. In a fold, they also carry the state from pass to pass.

//@ output
${type} ${name} = ${type}(0);

//@ resume
uniform ${sampler} fm_earlier_${name};
void fm_resume_${name}() { ${name} = ${type}(fm_number(fm_earlier_${name}, fm_here)); }

//@ target
out ${texel} fm_out_${number};

//@ kernel
// ---- The kernel ----
//@ fold uniforms
uniform int fm_first_k, fm_fold_turns;

//@ main
// ---- The end of the kernel ----

void main()
{
    fm_find_thread();
//@ call
    ${function}();
//@ call resume
    fm_resume_${name}();
//@ fold in a loop
    for (int fm_k = fm_first_k, fm_left = fm_fold_turns; fm_left > 0; fm_k++, fm_left--)
        fold(fm_k);
//@ fold once
    if (fm_fold_turns > ${number}) fold(fm_first_k + ${number});
//@ discard
    if (fm_failed)
        discard;
//@ store
    FM_WRITE(${number}, vec4(${name}));
//@ store by name
    fm_out_${number} = ${texel}(${name});
//@ store nothing
    FM_TARGET(0) = vec4(0.0);
//@ store the fault
    FM_WRITE(0, vec4(dot(fm_fault, fm_wanted)));
//@ keep alive
    // Never true, but the compiler must now keep the loops that only this output needs.
    if (fm_two < 0.0) FM_TARGET(0) += vec4(${name});
//@ end
}
