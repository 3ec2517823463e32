"""complex in machine code, against CPython. Results are compared as text, so the signs of zeros count."""

from itertools import product

from differential import agree

COMPLEX = [0j, 1j, -1j, complex(-0.0, 0.0), complex(0.0, -0.0), 1 + 0j, 3 - 4j, 0.1 + 2.7j, -1e9 + 1e-9j]
REAL = [0, 1, -2, True, 0.0, -0.0, 2.5]


def test_arithmetic():
    def combine(a, b):
        return a + b, b + a, a - b, b - a, a * b, b * a, a == b, b != a, a / b if b else None

    agree(combine, *product(COMPLEX, COMPLEX + REAL))


def test_parts_and_powers():
    agree(
        lambda z: (z.real, z.imag, -z, abs(z), z.conjugate(), bool(z), z**2, z**0, z * 1j), *product(COMPLEX)
    )
    agree(lambda n: (1j**n, (1 + 2j) ** n, complex(n), complex(n, 0.5)), *product(range(-5, 6)))


def test_hashes_are_pythons():
    agree(lambda z: z.__hash__(), *product([*COMPLEX, -1 + 0j, complex(-1000004, 1)]))


def test_errors_and_odd_cases():
    agree(lambda z: 1 / z, (2j,), (0j,))
    agree(lambda z: z < z, (1j,))
    agree(lambda z: (z**0.5, z * z, abs(z)), (1j,), (1e200 + 1e200j,), in_python=True)
