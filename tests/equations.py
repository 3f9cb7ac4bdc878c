"""Answers that are typed with their working. Marking and the practice page must read them alike."""

WORKINGS = [
    *("z = 2 - 0,2 = 1,8", "z = w1 x1 + w2 x2 + b = 1.8", "a = max(0, z) = 1.8", "a = f(1.8) ≈ 1.8"),
    *("z = 2 * 1 - b = 1.8", "a = 1/(1+e^-z) = 1.8", "dW[1] = 0.9 x 2 = 1.8", "z = 0.5(2) + 0.8 = 1.8"),
    *("a = 1 - 0.1 g = 1.8", "a = 2 w1 - 0.3 x2 = 1.8", "a = 2 σ(z) = 1.8", "a = 2.6 ln(2) = 1.8", "a = 2 – b = 1.8"),
    *("a = 0.9 ⋅ x = 1.8", "a = 3.6 ÷ n = 1.8", "a = max{0, z} = 1.8", "a = max[0, z] = 1.8", "z = 2 x w = 1.8"),
]
TWO_ANSWERS = [
    *("z=0.9, a=0.711", "z = 7; a = 1,8", "a = 0,858 (z = 1,8)", "z = 5 oder z = 1,8", "z=5 a≈1.8", "z=5,a=1.8"),
    *("z = 5 => a = 1.8", "z = 5 -> f(z) = 1.8", "z = 50%, so dW[1] = 1.8", "z = 5. Then a = 1.8"),
    *("5 or y = 1.8", "5, 7, y = 1.8", "z: 5, y = 1.8", "z = 5: a = 1.8", "z = 5 and then we get a = 1.8"),
    *("z = 5; ∂L/∂w = 1.8", "z = 5 y a = 1.8"),
]
