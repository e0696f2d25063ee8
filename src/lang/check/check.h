/* Finds what each name means and what type each expression has, and refuses what makes no sense. */
#ifndef FM_LANG_CHECK_CHECK_H
#define FM_LANG_CHECK_CHECK_H

#include "lang/tree/tree.h"

/* Gives the uniforms, as fm_declarations. A survey knows no shapes or types of arrays, and leaves
 * unchecked what depends on them. */
fm_list fm_check_tree(fm_unit *unit, fm_tree *tree);

#endif
