// For a shader whose target holds unsigned integers.

out uvec4 fm_out_0;
#define FM_WORD_TARGET fm_out_0
