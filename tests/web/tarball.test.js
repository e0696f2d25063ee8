import { test } from "node:test";

import { root } from "./browser.js";
import { installAndUse, run } from "./project.js";

test("a project installs npm pack's tarball", () =>
    installAndUse(
        (folder) => `./${run(root, "npm", "pack", "--silent", "--pack-destination", folder).trim().split("\n").at(-1)}`,
    ));
