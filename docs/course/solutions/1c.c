/* With the format of ordinary pictures, no call fails and the squares are wrong. Run it to see how,
 * and then choose a format that holds them in 16 bits a channel. */
#define FORMAT GL_RGBA16F
#include "../listings/first.c" /* NOLINT(bugprone-suspicious-include) */
