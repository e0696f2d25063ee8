// The wind tunnel's worker and WebAssembly. A channel fetches this when it first makes a flow.
export { wasmText, workerText } from "embedded";
