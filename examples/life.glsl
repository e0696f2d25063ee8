// Conway's Life on a torus, with 1 for a live cell. In 4 steps a glider
// moves one cell down and right.
//
// fragmill run life.glsl --in now=glider.csv --edge now=wrap --steps 4 --feed next=now --out next=-

void kernel()
{
    float neighbours = -now();
    for (int row = -1; row <= 1; row++)
        neighbours += now_near(row, -1) + now_near(row, 0) + now_near(row, 1);
    next = float(neighbours == 3.0 || (neighbours == 2.0 && now() == 1.0));
}
