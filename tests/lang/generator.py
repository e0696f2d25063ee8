"""Random kernels that are well typed. Each is written twice: as GLSL, and as Python over NumPy.

In a Python expression, `t` is a meaning.Thread and LINE stands for the line of the GLSL.
"""
import random

LENGTHS = {"float[3]": 3, "float[20]": 20, "int[4]": 4}
ZEROS = {
    "float": "np.float64(0)", "int": "0", "bool": "False", "vec3": "np.zeros(3)",
    "mat2": "np.zeros((2, 2))", "float[3]": "np.zeros(3)", "float[20]": "np.zeros(20)",
    "int[4]": "[0] * 4", "Pair": "dict(count=0, at=np.zeros(3))"}
SIMPLE = ["float", "float", "int", "int", "bool", "vec3"]
# Each is the types of the operands, the GLSL and the Python.
FORMS = {
    "float": [
        *[("float float", f"({{}} {sign} {{}})", f"t.real({{}} {sign} {{}})") for sign in "++--*"],
        ("float", "({0} - {0})", "({0} - {0})"),
        ("float float", "(({0} + {1}) - {0})", "t.real(t.real({0} + {1}) - {0})"),
        ("float", "(0.0 * {})", "(0.0 * {})"),
        ("float", "({} / 4.0)", "t.real({} / 4)"),
        ("float", "(-{})", "(-{})"),
        ("int float", "({} * {})", "t.real(t.real({}) * {})"),
        ("int", "float({})", "t.real(np.float64({}))"),
        ("bool float", "(float({}) * {})", "(float({}) * {})"),
        *[("float", f"{name}({{}})", f"np.{name}({{}})")
          for name in "abs floor ceil trunc round sign".split()],
        ("float", "fract({0})", "({0} - np.floor({0}))"),
        ("float float", "min({}, {})", "np.minimum({}, {})"),
        ("float float", "max({}, {})", "np.maximum({}, {})"),
        ("float", "clamp({}, -2.0, 3.5)", "np.clip({}, -2, 3.5)"),
        ("float float", "mod({}, {})", "np.mod({}, {})"),
        ("float float", "step({}, {})", "(lambda e, x: np.float64(not x < e))({}, {})"),
        ("vec3 vec3", "dot({}, {})", "t.real(np.sum(t.real({} * {})))"),
        ("vec3", "{}.y", "{}[1]"),
        ("vec3 index3", "{}.zxy[{}]", "{}[[2, 0, 1]][t.index({}, 3, LINE)]"),
        ("mat2 index2 index2", "{}[{}][{}]", "{}.T[t.index({}, 2, LINE)][t.index({}, 2, LINE)]"),
        ("float[3] index3", "{}[{}]", "{}[t.index({}, 3, LINE)]"),
        ("float[20] index20", "{}[{}]", "{}[t.index({}, 20, LINE)]"),
        ("index3", "table[{}]", "table[t.index({}, 3, LINE)]"),
    ],
    "int": [
        *[("int any", f"({{}} {sign} {{}})", f"t.operate({{}}, '{sign}', {{}}, LINE)")
          for sign in "++--**"],
        *[("int divisor", f"({{}} {sign} {{}})", f"t.operate({{}}, '{sign}', {{}}, LINE)")
          for sign in "/%"],
        *[("int divisor", f"{name}({{}}, {{}})", f"t.operate({{}}, '{name}', {{}}, LINE)")
          for name in ("fm_div", "fm_mod")],
        ("int", "(-{})", "t.operate(0, '-', {}, LINE)"),
        ("int", "fm_abs({})", "(lambda i: t.whole(abs(i), LINE, 'computes'))({})"),
        ("int any", "fm_min({}, {})", "min({}, {})"),
        ("int any", "(max({}, {}) % 1000)", "t.operate(max({}, {}), '%', 1000, LINE)"),
        ("float", "int({})", "t.to_int({}, LINE)"),
        ("bool", "int({})", "int({})"),
        ("int[4] index4", "{}[{}]", "{}[t.index({}, 4, LINE)]"),
        ("Pair", "{}.count", "{}['count']"),
    ],
    "bool": [
        *[(f"{kind} {other}", f"({{}} {sign} {{}})", f"bool({{}} {sign} {{}})")
          for kind, other in [("float", "float"), ("int", "any")]
          for sign in "< <= > >= == !=".split()],
        ("bool bool", "({} && {})", "({} and {})"),
        ("bool bool", "({} || {})", "({} or {})"),
        ("bool bool", "({} ^^ {})", "({} != {})"),
        ("bool", "(!{})", "(not {})"),
        ("float", "isnan({})", "bool(np.isnan({}))"),
        ("float", "isinf({})", "bool(np.isinf({}))"),
        ("vec3 vec3", "({} == {})", "np.array_equal({}, {})"),
        ("vec3 vec3", "any(lessThan({}, {}))", "bool(np.any({} < {}))"),
    ],
    "vec3": [
        ("float float float", "vec3({}, {}, {})", "np.array([{}, {}, {}])"),
        ("vec3 vec3", "({} - {})", "t.real({} - {})"),
        ("vec3 float", "({} * {})", "t.real({} * {})"),
        ("vec3", "{}.zzx", "{}[[2, 2, 0]]"),
        ("vec3 float", "max({}, {})", "np.maximum({}, {})"),
        ("mat2 vec3", "vec3({} * {}.xy, 1)",
         "np.append(t.real(np.sum(t.real({} * {}[:2]), 1)), 1)"),
        ("vec3 mat2", "vec3(2, {}.yz * {})",
         "np.append(2, t.real(np.sum(t.real({}[1:, None] * {}), 0)))"),
        ("Pair", "{}.at", "{}['at']"),
    ],
    "mat2": [
        ("vec3 float", "mat2({}, {})", "np.append({}, {}).reshape(2, 2).T"),
        ("float", "mat2({})", "np.diag([{}] * 2)"),
        ("mat2", "transpose({})", "{}.T"),
        ("mat2 mat2", "({} * {})", "t.real(np.sum(t.real({}[:, :, None] * {}), 1))"),
    ],
    "float[3]": [("float float", "float[]({}, 1.5, {})", "np.array([{}, 1.5, {}])")],
    "int[4]": [("int int", "int[4](3, {}, {}, -1)", "[3, {}, {}, -1]")],
    "float[20]": [],
    "Pair": [("int vec3", "Pair({}, {})", "dict(count={}, at={})")],
}
ON_BITS = [
    *[("int any", f"({{}} {sign} {{}})", f"t.operate({{}}, '{sign}', {{}}, LINE)")
      for sign in "&|^"],
    *[("int index32", f"({{}} {sign} {{}})", f"t.operate({{}}, '{sign}', {{}}, LINE)")
      for sign in ("<<", ">>")],
    *[(f"int {other}", f"int(uint({{}}) {sign} uint({{}}))",
       f"t.unsigned({{}}, '{sign}', {{}}, LINE)")
      for sign, other in [("/", "divisor"), ("%", "divisor"), (">>", "index32"), ("<", "any")]],
    ("int", "(~{})", "(~{})"),
]


class Generator:
    def __init__(self, seed, ndim, has_bits):
        self.random = random.Random(seed)
        self.ndim, self.has_bits = ndim, has_bits
        self.carelessness = self.random.choice([0, 0, 0, 0.03, 0.2])  # about indices and divisors
        self.glsl, self.python = [], []
        self.depth = self.names = 0
        self.variables = []  # the type, both names, and whether it may change
        self.functions = []
        self.jumps = []
        self.has_loops = False
        self.write_kernel()

    def line(self, glsl, *python):
        self.glsl.append("    " * self.depth + glsl)
        self.python += ["    " * self.depth + line.replace("LINE", str(len(self.glsl)))
                        for line in python]

    def new_name(self):
        self.names += 1
        return f"v{self.names}"

    def fill(self, form, depth):
        operands = [self.expression(kind, depth - 1) for kind in form[0].split()]
        return tuple(form[1 + side].format(*(operand[side] for operand in operands))
                     for side in (0, 1))

    def literal(self, kind):
        if kind == "float":
            value = self.random.randint(-12, 12) / 4
            return f"({value})", f"np.float64({value})"
        large = [1000, -4099, 65536, 100003] if self.carelessness or self.has_bits else [17]
        text = f"({self.random.choice([*range(-3, 8), *range(1, 5), self.random.choice(large)])})"
        return text, text

    def read(self, depth):
        name, how = self.random.choice(["a", "a", "b"]), self.random.choice(["", "_near", "flat"])
        count = 1 if how == "flat" or name == "b" else self.ndim
        how = "_near" if how == "_near" and name == "a" else ""
        kind = "index5" if name == "b" else "any"
        blanks = ", ".join(["{}"] * count)
        return self.fill((" ".join([kind] * count), f"{name}{how}({blanks})",
                          f"t.read('{name}', '{how}', [{blanks}], LINE)"), min(depth, 2))

    def leaf(self, kind):
        """Never a constant, since a mistake in one would show when compiling."""
        choices = [variable[1:3] for variable in self.variables if variable[0] == kind]
        if kind == "float":
            choices += [("a()", "np.float64(t.inputs['a'][t.place])"), ("scale", "scale")]
        if kind == "int":
            choices += [("thread.x", "t.place[-1]"), ("thread_index", "thread_index"),
                        ("length", "length"), ("(thread.y - 2)", "([0, *t.place][-2] - 2)")]
        return self.random.choice(choices) if choices else self.fill(FORMS[kind][0], 1)

    def expression(self, kind, depth=3):
        is_careless = self.random.random() < self.carelessness
        if kind == "any":
            is_literal = self.random.random() < 0.6
            return self.literal("int") if is_literal else self.expression("int", depth)
        if kind == "divisor":
            return self.expression("int", depth) if is_careless else self.fill(
                ("int", "(2 * fm_mod({}, 9) - 5)", "(2 * ({} % 9) - 5)"), depth)
        if kind.startswith("index"):
            return self.expression("int", 0) if is_careless else self.fill(
                ("int", f"fm_mod({{}}, {kind[5:]})", f"({{}} % {kind[5:]})"), min(depth, 2))
        chance = self.random.random()
        if depth <= 0 or chance < 0.2 or not FORMS[kind]:
            return self.leaf(kind)
        if kind == "float" and chance < 0.45:
            return self.read(depth) if chance < 0.35 else self.fill(
                ("float", "({} + %s)" % (pair := self.literal(kind))[0],
                 "t.real({} + %s)" % pair[1]),
                depth)
        functions = [function for function in self.functions if function[0] == kind]
        if chance > 0.88 and functions:
            return self.fill(self.random.choice(functions)[1], depth)
        if chance > 0.8:
            return self.fill((f"bool {kind} {kind}", "({} ? {} : {})", "({1} if {0} else {2})"),
                             depth)
        return self.fill(self.random.choice(
            FORMS[kind] + (ON_BITS if kind == "int" and self.has_bits else [])), depth)

    def declare(self, kind):
        name = self.new_name()
        if FORMS[kind] and self.random.random() < 0.8:
            glsl, python = self.expression(kind)
            self.line(f"{kind} {name} = {glsl};", f"{name} = t.copy({python})")
        else:
            self.line(f"{kind} {name};", f"{name} = {ZEROS[kind]}")
        self.variables.append((kind, name, name, True))

    def assign(self):
        kind, glsl, python, _ = self.random.choice([v for v in self.variables if v[3]])
        before = []
        if kind in LENGTHS or (kind == "vec3" and self.random.random() < 0.5):
            index = self.expression(f"index{LENGTHS.get(kind, 3)}")
            before = [f"at = t.index({index[1]}, {LENGTHS.get(kind, 3)}, LINE)"]
            kind = "int" if kind == "int[4]" else "float"
            glsl, python = f"{glsl}[{index[0]}]", f"{python}[at]"
        elif kind == "Pair" and self.random.random() < 0.6:
            kind, glsl, python = "vec3", f"{glsl}.at.zxy", f"{python}['at'][[2, 0, 1]]"
        value = self.expression(kind)
        sign = self.random.choice(["", "+", "-"]) if kind in ("float", "int", "vec3") else ""
        result = ("t.copy(given)" if not sign else f"t.operate({python}, '{sign}', given, LINE)"
                  if kind == "int" else f"t.real({python} {sign} given)")
        self.line(f"{glsl} {sign}= {value[0]};", *before, f"given = {value[1]}",
                  f"{python} = {result}")

    def block(self, budget, *first_lines, jumps=None):
        outer = len(self.variables), self.jumps
        self.jumps = self.jumps if jumps is None else jumps
        self.depth += 1
        self.python += ["    " * self.depth + line for line in ("pass", *first_lines)]
        for _ in range(self.random.randint(1, 3)):
            self.statement(budget - 1)
        self.depth -= 1
        del self.variables[outer[0]:]
        self.jumps = outer[1]

    def loop(self, budget):
        self.has_loops = True
        name, form = self.new_name(), self.random.randrange(5)
        jumps = [("break;", "break"), ("continue;", "continue"),
                 *(jump for jump in self.jumps if "return" in jump[0])]
        # Only an outermost loop may be long, and one in a function may be called from another.
        longest = self.random.choice([3, 7, 70, 300]) if self.depth == 1 and self.in_kernel else 3
        bound = self.random.choice([(str(longest),) * 2, ("length", "length"),
                                    ("a_size.x", "width"),
                                    self.leaf("int"), self.leaf("int")])
        if bound[0] != str(longest):
            bound = f"fm_min({bound[0]}, {longest})", f"min({bound[1]}, {longest})"
        step = self.random.choice([1, 1, 2, 3])
        if form == 0:
            self.line(f"for (int {name} = {bound[0]}; {name} >= 0; {name} -= {step}) {{",
                      f"{name} = {bound[1]} + {step}", f"while ({name} := {name} - {step}) >= 0:")
        elif form <= 2:
            self.line(f"for (int {name} = 0; {name} < {bound[0]}; {name} += {step}) {{",
                      f"{name} = -{step}", f"while ({name} := {name} + {step}) < {bound[1]}:")
        else:
            test = f"{name}++ < {bound[0]}", f"({name} := {name} + 1) - 1 < {bound[1]}"
            self.line(f"int {name} = 0;", f"{name}, first_{name} = 0, {form == 4}")
            self.line(f"while ({test[0]}) {{" if form == 3 else "do {",
                      f"while first_{name} or {test[1]}:")
        self.variables.append(("int", name, name, False))
        self.block(budget, "t.tick()", f"first_{name} = False", jumps=jumps)
        self.line(f"}} while ({test[0]});" if form == 4 else "}")
        if form <= 2:
            self.variables.pop()

    def switch(self, budget):
        name, selector = self.new_name(), self.expression("index5")
        labels = self.random.sample(["default", "case 0", "case 1", "case 3"], 3)
        cases = [int(label[5:]) for label in labels if label != "default"]
        self.line(f"switch ({selector[0]}) {{", f"{name}, in_{name} = {selector[1]}, False",
                  "for _ in [0]:")
        self.depth += 1
        for label in labels:
            test = f"not in {cases}" if label == "default" else f"== {label[5:]}"
            self.line(label + ": {", f"in_{name} = in_{name} or {name} {test}", f"if in_{name}:")
            self.block(budget, jumps=[("break;", "break"),
                                      *(jump for jump in self.jumps if "return" in jump[0])])
            self.line("}")
            if self.random.random() < 0.5:
                self.line("break;", f"if in_{name}: break")
        self.depth -= 1
        self.line("}")

    def call_procedure(self):
        reals = [v for v in self.variables if v[0] == "float" and v[3] and v[1] == v[2]]
        wholes = [v for v in self.variables if v[0] == "int" and v[3] and v[1] == v[2]]
        if not (reals and wholes and self.in_kernel):
            return self.assign()
        real, whole = self.random.choice(reals)[1], self.random.choice(wholes)[1]
        given = self.expression("vec3")
        self.line(f"change({given[0]}, {real}, {whole});",
                  f"{real}, {whole} = change(t.copy({given[1]}), {real})")

    def statement(self, budget):
        chance = self.random.random() if budget > 0 else self.random.random() * 0.6
        if chance < 0.15:
            self.declare(self.random.choice(list(ZEROS)))
        elif chance < 0.22 and self.jumps:
            test, jump = self.expression("bool", 2), self.random.choice(self.jumps)
            self.line(f"if ({test[0]}) {jump[0]}", f"if {test[1]}: {jump[1]}")
        elif chance < 0.28:
            self.call_procedure()
        elif chance < 0.6:
            self.assign()
        elif chance < 0.78:
            test = self.expression("bool", 2)
            self.line(f"if ({test[0]}) {{", f"if {test[1]}:")
            self.block(budget)
            self.line("} else {", "else:")
            self.block(budget)
            self.line("}")
        else:
            (self.switch if chance < 0.85 and self.has_bits else self.loop)(budget)

    def body(self, variables, jump, budget, count):
        self.variables, self.jumps, self.depth = variables, [jump], 1
        self.declare("float")
        self.declare("int")
        for _ in range(count):
            self.statement(budget)

    def write_function(self, name, kinds):
        names = [self.new_name() for _ in kinds]
        result, suffix = self.random.choice(SIMPLE), "_".join(kinds)
        parameters = ", ".join(f"{kind} {name}" for kind, name in zip(kinds, names))
        self.line(f"{result} {name}({parameters}) {{", f"def {name}_{suffix}({', '.join(names)}):",
                  f"    {result}_ = {ZEROS[result]}")
        self.glsl.append(f"    {result} {result}_;")
        own = (result, f"{result}_", f"{result}_", True)
        self.body([own, *self.outside,
                   *((kind, name, name, True) for kind, name in zip(kinds, names))],
                  (f"return {result}_;", f"return {result}_"), 1, 2)
        value = self.expression(result)
        self.line(f"return {value[0]};", f"return {value[1]}")
        self.depth = 0
        self.line("}")
        blanks = ", ".join(["{}"] * len(kinds))
        self.functions.append((result, (" ".join(kinds), f"{name}({blanks})",
                                        f"{name}_{suffix}(*t.copy([{blanks}]))")))

    def write_kernel(self):
        self.in_kernel = False
        self.line("#version 130" if self.has_bits else "")
        self.line("uniform float scale, table[3]; uniform int length;")
        self.line("struct Pair { int count; vec3 at; }; int total;")
        self.line("float big[20];", "t.big = np.zeros(20)")
        shared = [("float", "z", "t.z", True), ("int", "total", "t.total", True),
                  ("float[20]", "big", "t.big", True)]
        # These may be called within an expression, so they change nothing outside.
        self.outside = [(*variable[:3], False) for variable in shared]
        for kinds in self.random.sample([["float"], ["int"], ["vec3", "int"], ["Pair", "bool"]], 2):
            self.write_function("helper", kinds)
        self.line("void change(in vec3 given, inout float both, out int got) {",
                  "def change(given_, both):", "    got = 0")
        self.body([*shared, ("vec3", "given", "given_", True), ("float", "both", "both", True),
                   ("int", "got", "got", True)], ("return;", "return both, got"), 1, 2)
        self.line("", "return both, got")
        self.depth = 0
        self.line("}")

        self.in_kernel = True
        self.line("void kernel() {", "def kernel():")
        self.body(list(shared), ("return;", "return"), 2, self.random.randint(2, 5))
        for _ in range(2):
            real = self.expression("float")
            self.line(f"z += clamp({real[0]}, -99.0, 99.0);",
                      f"t.z = t.real(t.z + np.clip({real[1]}, -99, 99))")
        whole = self.expression("int")
        self.line(f"n = total + {whole[0]};",
                  f"t.n = t.to_output(t.operate(t.total, '+', {whole[1]}, LINE), LINE)")
        self.depth = 0
        self.line("}")
