// Lets pytest use the package: each line of stdin is [name, request] in JSON, and gets a line in answer.
// Arrays travel as their bytes, since JSON has no NaN.
import { createInterface } from "node:readline";

import { built, launch, pageWithPackage, serve } from "./browser.js";

async function answer([name, { open, ...request }]) {
    const device = (globalThis.devices[JSON.stringify(open)] ??= await fragmill.open(open));
    const arrive = ({ bytes, shape, dtype }) => {
        const Container = dtype === "int32" ? Int32Array : Float32Array;
        return { data: new Container(Uint8Array.from(bytes).buffer), shape, dtype };
    };
    const leave = (data, shape, dtype = "float32") => ({ bytes: [...new Uint8Array(data.buffer)], shape, dtype });
    const send = async (tensor) => leave(await tensor.read(), tensor.shape, tensor.dtype);
    const calls = {
        async kernel({ source, options, inputs, uniforms }) {
            const kernel = await device.kernel(source, options);
            const arrays = Object.entries(inputs).map(([key, array]) => [key, arrive(array)]);
            const outputs = await kernel
                .run({ ...Object.fromEntries(arrays), ...uniforms })
                .finally(() => kernel.dispose());
            return Promise.all(Object.values(outputs).map(send));
        },
        async method({ method, self, values }) {
            const { data, shape, dtype } = arrive(self);
            const others = values.map((value) => (value?.bytes ? arrive(value) : value));
            return [await send(await device.array(data, shape, dtype)[method](...others))];
        },
        async flow({ options, steps }) {
            const flow = await device.windTunnel(options);
            await (steps ? flow.step(steps) : flow.run());
            return [leave(await flow.read("velocity"), [...flow.shape, 2])];
        },
    };
    return device.tidy(() => calls[name](request)).catch((error) => `${error.status}: ${error.message}`);
}

const [host, browser] = [await serve(built), await launch()];
const page = await pageWithPackage(browser, host.url);
await page.evaluate(() => (globalThis.devices = {}));
for await (const line of createInterface({ input: process.stdin }))
    console.log(JSON.stringify(await page.evaluate(answer, JSON.parse(line))));
await browser.close();
host.close();
