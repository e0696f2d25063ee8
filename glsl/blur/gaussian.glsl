// A Gaussian blur is one along the rows and then one down the columns. This is either, in the kernel
// language; a line before it defines BESIDE(k), the element k steps along. Turn k takes both of those
// at distance k, so the first weight is halved.

void fold(int k) { blurred += weights(k) * (BESIDE(k) + BESIDE(-k)); }
