/* `fragmill blur`. */
#ifndef FM_APP_ARRAY_BLUR_H
#define FM_APP_ARRAY_BLUR_H

#include "app/cli.h"

fm_status cli_run_blur(cli *run);

#endif
