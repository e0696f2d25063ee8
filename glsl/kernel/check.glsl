// Checks. A thread that goes wrong discards its fragment, and the host counts those that arrive.

//@ flag
bool fm_failed = false;
void fm_fail_if(bool wrong, vec4 cause) { fm_failed = fm_failed || wrong; }

//@ diagnosis
// Some were missing, so this run writes down each thread's first fault, a number at a time.
uniform vec4 fm_wanted;
vec4 fm_fault = vec4(0.0);
void fm_fail_if(bool wrong, vec4 cause)
{
    if (wrong && fm_fault.x == 0.0)
        fm_fault = cause;
}

//@ turns
// A loop stops itself, and says so, before the chip would cut it short or hang.
bool fm_overruns(inout int turns, float line)
{
    turns++;
    fm_fail_if(turns > ${limit}, vec4(-1.0, line, 0.0, 0.0));
    return turns > ${limit};
}
bool fm_restarts(out int turns) { turns = 0; return true; }

#define FM_LOOP(turns) if (!fm_restarts(turns)) {} else
#define FM_TURN(turns, line) if (fm_overruns(turns, line)) break; else

//@ counter
int fm_turns_${number} = 0;

//@ canary
// This driver allows a shader only so many turns in all. If one more loop still runs, none was cut.
uniform float fm_two;
void fm_check_loops()
{
    float turns = 0.0;
    while (turns < fm_two)
        turns += 1.0;
    fm_fail_if(turns != fm_two, vec4(-1.0, 0.0, 0.0, 0.0));
}

