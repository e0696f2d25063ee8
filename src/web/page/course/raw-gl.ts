// Lesson 1's exercises are C programs that set SHADER or FORMAT for listings/first.c. This makes that
// program's calls in WebGL, with the same two settings.

const squaring = `uniform sampler2D numbers;
void main() { float x = texture2D(numbers, gl_FragCoord.xy / 4.0).r; gl_FragColor = vec4(x * x); }`;

function definition(program: string, name: string): string | undefined {
    const joined = program.replace(/\\\r?\n/g, " ").replace(/("[^"\n]*")|\/\*[^]*?\*\/|\/\/.*/g, "$1 ");
    return new RegExp(`^\\s*#\\s*define\\s+${name}\\s(.*)`, "m").exec(joined)?.[1]?.trim();
}

function shaderOf(program: string): string {
    const literals = definition(program, "SHADER");
    if (literals === undefined) return squaring;
    if (!/^("[^"]*"\s*)+$/.test(literals))
        throw new Error("SHADER must be strings in quotes, and each line but the last must end in \\");
    return [...literals.matchAll(/"([^"]*)"/g)]
        .map((literal) => literal[1])
        .join("")
        .replaceAll("\\n", "\n");
}

function compile(gl: WebGL2RenderingContext, stage: number, text: string): WebGLShader {
    const shader = gl.createShader(stage) as WebGLShader;
    gl.shaderSource(shader, `precision highp float; precision highp sampler2D; ${text}`);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
        throw new Error(gl.getShaderInfoLog(shader)?.replaceAll("\0", "").trim());
    return shader;
}

/** WebGL converts nothing, so this gives each format the numbers in its own form. */
function makeTexture(gl: WebGL2RenderingContext, name: string, numbers: number[]): WebGLTexture {
    const [, channels = "", bits] = /^GL_(R|RG|RGBA)(8|16|16F|32F)$/.exec(name) ?? [];
    if (!bits)
        throw new Error(`this page knows the formats GL_R, GL_RG and GL_RGBA with 8, 16, 16F or 32F, and not ${name}`);
    const isFloat = bits.endsWith("F"); // the others hold only 0 to 1, whatever their bits
    const texels = numbers.flatMap((number) =>
        [isFloat ? number : 255 * Math.min(1, number), 0, 0, 1].slice(0, channels.length),
    );
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texImage2D(
        gl.TEXTURE_2D,
        0,
        gl[(channels + (isFloat ? bits : "8")) as "RGBA8"],
        4,
        4,
        0,
        gl[(channels === "R" ? "RED" : channels) as "RGBA"],
        isFloat ? gl.FLOAT : gl.UNSIGNED_BYTE,
        isFloat ? new Float32Array(texels) : new Uint8Array(texels),
    );
    return texture;
}

function draw(gl: WebGL2RenderingContext, program: string): number[] {
    const format = definition(program, "FORMAT") ?? "GL_RGBA32F";
    const target = makeTexture(gl, format, new Array<number>(16).fill(0));
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
    gl.viewport(0, 0, 4, 4);
    makeTexture(gl, format, [...new Array(16).keys()]);

    const shaders = gl.createProgram();
    gl.attachShader(
        shaders,
        compile(gl, gl.VERTEX_SHADER, "attribute vec4 corner; void main() { gl_Position = corner; }"),
    );
    gl.attachShader(shaders, compile(gl, gl.FRAGMENT_SHADER, shaderOf(program)));
    gl.linkProgram(shaders);
    gl.useProgram(shaders);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 1, -1, -1, 1, 1, 1]), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);

    const isFloat = format.endsWith("F");
    const texels = isFloat ? new Float32Array(64) : new Uint8Array(64);
    gl.readPixels(0, 0, 4, 4, gl.RGBA, isFloat ? gl.FLOAT : gl.UNSIGNED_BYTE, texels);
    if (gl.getError() !== gl.NO_ERROR) throw new Error("a WebGL call failed");
    return [...texels].filter((_, at) => at % 4 === 0).map((red) => (isFloat ? red : red / 255));
}

export function runFirst(program: string): number[] {
    const gl = new OffscreenCanvas(4, 4).getContext("webgl2");
    if (!gl?.getExtension("EXT_color_buffer_float"))
        throw new Error("this lesson needs WebGL 2 with float targets, which this browser lacks");
    try {
        return draw(gl, program);
    } finally {
        gl.getExtension("WEBGL_lose_context")?.loseContext();
    }
}
