/* The build behind "fragmill". */
#include "web/calls/calls.h"

const web_command *const web_commands[] = { web_device_commands, web_tensor_commands,
                                            web_kernel_commands, web_particle_commands, NULL };
