// For `make validate`.
import assert from "node:assert/strict";
import { test } from "node:test";

import { built, launch, pageWithPackage, root, serve } from "./browser.js";
import { installAndUse } from "./project.js";

test("a project installs the last commit from git, which builds it", () => installAndUse(() => `git+file://${root}`));

test("the self-test in each older profile, and every benchmark", async () => {
    const [host, browser] = [await serve(built), await launch()];
    const page = await pageWithPackage(browser, host.url);
    const checkup = (name, options) =>
        page.evaluate(
            async ([name, options]) => (await import("./package/checkup.js"))[name](options),
            [name, options],
        );
    try {
        for (const api of ["es3", "es2"]) {
            for (const profile of ["gl2", "sm2", "rgba8"]) {
                const report = await checkup("selfTest", { api, profile });
                assert.ok(!JSON.stringify(report.checks).includes("failed"), JSON.stringify(report.reasons));
                assert.deepEqual([report.jobs.matmul, report.jobs.run, report.jobs.lbm], ["ok", "ok", "ok"]);
            }
            const rates = await checkup("benchmark", { api, size: 64 });
            assert.equal(Object.keys(rates).join(), "ceilings,run,matmul,reduce,scan,sort,blur,lbm,nbody,pic");
            assert.doesNotMatch(
                JSON.stringify(rates, (_, value) => (value === Infinity || Number.isNaN(value) ? "no number" : value)),
                /no number/,
            );
        }
    } finally {
        await browser.close();
        host.close();
    }
});
