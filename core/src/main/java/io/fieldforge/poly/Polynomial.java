package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.VectorHolder;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A polynomial in one variable. One made from host elements is a host value, which needs no engine and suits a few
 * coefficients. One made from a vector lives in that vector's scope, as does any result that it is an operand of. Only
 * methods named {@code ...InPlace} change their receiver.
 *
 * {@snippet :
 * Polynomial f = Polynomial.of(scope.vector(Bn254.FR, -1, 0, 1)); // X² − 1
 * Polynomial.Division division = f.divideByLinear(Bn254.FR.one());
 * FieldElement six = division.quotient().evaluate(Bn254.FR.element(5));
 * }
 */
public final class Polynomial implements AutoCloseable {
    private static final int SHOWN_TERMS = 4;

    /** Work on host values of up to so many products is over before vectors could be set up. */
    private static final int MAX_HOST_PRODUCTS = 1 << 11;

    private final Field field;
    private final VectorHolder storage = new VectorHolder();
    private Coefficients coefficients;

    /** Whether the coefficients are in a vector of the caller's, which must not change. */
    private boolean borrowed;

    /**
     * The result of a division: dividend = quotient·divisor + remainder.
     *
     * @param remainder of lower degree than the divisor
     */
    public record Division(Polynomial quotient, Polynomial remainder) {}

    private Polynomial(Field field, Coefficients coefficients) {
        this.field = field;
        keep(coefficients);
    }

    /** Returns the polynomial 0, on the host. */
    public static Polynomial zero(Field field) {
        return of(field, List.of());
    }

    /** Returns a constant, on the host. */
    public static Polynomial constant(FieldElement value) {
        return of(value.field(), List.of(value));
    }

    /**
     * Returns the polynomial with these coefficients, on the host.
     *
     * @param coefficients the coefficients, lowest first
     */
    public static Polynomial of(Field field, List<FieldElement> coefficients) {
        return new Polynomial(field, Coefficients.OnHost.of(field, coefficients));
    }

    /**
     * Returns the polynomial with a copy of these coefficients. There may be zeros on top.
     *
     * @param coefficients the coefficients, lowest first
     */
    public static Polynomial of(FieldVector coefficients) {
        return owning(coefficients.copy());
    }

    /**
     * Returns the polynomial with these coefficients, without a copy. The vector must stay open and unchanged while
     * the polynomial is in use. The polynomial never changes or closes it.
     *
     * @param coefficients the coefficients, lowest first
     */
    public static Polynomial wrap(FieldVector coefficients) {
        Polynomial polynomial = owning(coefficients.slice(0, coefficients.length()));
        polynomial.borrowed = true;
        return polynomial;
    }

    /**
     * Returns the polynomial of lower degree than the domain's size that takes these values on it, in natural order.
     *
     * @param values the value at each of the domain's points, in natural order
     * @param domain the points that the values are on
     * @throws InvalidInputException if there is not one value for each point
     */
    public static Polynomial fromEvaluations(FieldVector values, Domain domain) {
        if (values.length() != domain.size()) {
            throw new InvalidInputException(values.length() + " values do not fit a domain of " + domain.size());
        }
        return owning(values.inverseNtt(domain));
    }

    /**
     * Returns the polynomial of least degree through some points, as a host value. The xs must differ.
     *
     * @param ys the value at each point
     * @throws InvalidInputException if an x repeats, or there is not one y for each x
     */
    public static Polynomial interpolate(List<FieldElement> xs, List<FieldElement> ys) {
        if ((long) xs.size() * xs.size() <= MAX_HOST_PRODUCTS) {
            return new Interpolation(xs).through(ys);
        }
        Field field = xs.getFirst().field();
        return Coefficients.onHost(scope -> of(
                field,
                interpolate(scope.vector(field, xs), scope.vector(field, ys)).coefficients()));
    }

    /**
     * Returns the polynomial of least degree through n points, in the scope of the xs, in time n·log² n.
     *
     * @throws InvalidInputException if an x repeats, or there is not one y for each x
     */
    public static Polynomial interpolate(FieldVector xs, FieldVector ys) {
        Interpolation.requireOneEach(xs.length(), ys.length());
        if (xs.length() == 0) {
            throw Interpolation.needsDistinctPoints();
        }
        return owning(xs.scope().tidy(() -> new ProductTree(xs).interpolate(ys.in(xs.scope()))));
    }

    /** Returns the line (1 − u) + (2u − 1)·X, which is {@link #eq(FieldElement, FieldElement) eq(u, X)}. */
    public static Polynomial eq(FieldElement u) {
        FieldElement one = u.field().one();
        return of(u.field(), List.of(one.sub(u), u.doubled().sub(one)));
    }

    /** Returns 2uv − u − v + 1. For bits, that is 1 if they are equal and 0 if not. */
    public static FieldElement eq(FieldElement u, FieldElement v) {
        return u.mul(v).doubled().sub(u).sub(v).add(u.field().one());
    }

    /**
     * Returns the value of each of a batch of polynomials at its own point.
     *
     * @param coefficients the coefficients, lowest first
     * @throws InvalidInputException if the coefficients are not one equal row for each point
     */
    public static FieldVector evaluateRows(FieldVector coefficients, FieldVector points) {
        return PolynomialRows.of(coefficients, points.length()).evaluate(points);
    }

    /** Returns the field of the coefficients. */
    public Field field() {
        return field;
    }

    /** Returns the highest power whose coefficient is not zero; −1 for the zero polynomial. */
    public long degree() {
        return coefficients.trimmedLength() - 1;
    }

    /** Returns whether this is the zero polynomial. */
    public boolean isZero() {
        return degree() < 0;
    }

    /**
     * Returns the coefficient of X^power, which is zero above the degree.
     *
     * @param power the exponent, from 0
     */
    public FieldElement coefficient(long power) {
        return power < coefficients.length() ? coefficients.get(power) : field.zero();
    }

    /** Returns the coefficients up to the degree, lowest first. The zero polynomial has none. */
    public List<FieldElement> coefficients() {
        return coefficients.trimmed();
    }

    /** Returns the {@link #coefficients} as a new vector of the scope, which must be this polynomial's if it has one. */
    public FieldVector toVector(Scope scope) {
        return scope.tidy(() -> coefficients.in(scope).slice(0, degree() + 1).copy());
    }

    /** Returns this + other. */
    public Polynomial add(Polynomial other) {
        return with(other, (a, b) -> plusScaled(a, b, field.one()));
    }

    /** Returns this − other. */
    public Polynomial sub(Polynomial other) {
        return with(other, (a, b) -> plusScaled(a, b, field.element(-1)));
    }

    /** Returns −this. */
    public Polynomial neg() {
        return map(FieldVector::neg);
    }

    /** Returns this times a scalar. */
    public Polynomial mul(FieldElement scalar) {
        return map(a -> a.mul(scalar));
    }

    /** Returns this · other, in time n·log m for degrees n ≥ m, even in a field with few roots of unity. */
    public Polynomial mul(Polynomial other) {
        return with(other, Multiplication::product);
    }

    /** Adds other to this, and returns this. */
    public Polynomial addInPlace(Polynomial other) {
        return addScaledInPlace(other, field.one());
    }

    /** Subtracts other from this, and returns this. */
    public Polynomial subInPlace(Polynomial other) {
        return addScaledInPlace(other, field.element(-1));
    }

    /** Adds other·scalar to this, and returns this. */
    public Polynomial addScaledInPlace(Polynomial other, FieldElement scalar) {
        if (!borrowed
                && coefficients instanceof Coefficients.OnDevice(FieldVector own)
                && other.coefficients instanceof Coefficients.OnDevice(FieldVector addend)
                && addend.length() <= own.length()) {
            own.slice(0, addend.length()).addScaledInPlace(addend, scalar);
            return this;
        }
        return become(with(other, (a, b) -> plusScaled(a, b, scalar)));
    }

    /** Adds a·b to this, and returns this. */
    public Polynomial addProductInPlace(Polynomial a, Polynomial b) {
        try (Polynomial product = a.mul(b)) {
            return addInPlace(product);
        }
    }

    /** Multiplies this by a scalar, and returns this. */
    public Polynomial mulInPlace(FieldElement scalar) {
        return become(mul(scalar));
    }

    /** Multiplies this by other, and returns this. */
    public Polynomial mulInPlace(Polynomial other) {
        return become(mul(other));
    }

    /**
     * Divides with remainder, at the cost of a few products.
     *
     * @throws ArithmeticException if the divisor is zero
     */
    public Division divide(Polynomial divisor) {
        long degree = divisor.degree();
        if (degree < 0) {
            throw new ArithmeticException("division by the zero polynomial");
        }
        return split(with(divisor, (a, b) -> LongDivision.divide(a, b.slice(0, degree + 1))), degree);
    }

    /**
     * Divides by X − z, in linear time. The remainder is the value at z.
     *
     * @param z the divisor's root
     */
    public Division divideByLinear(FieldElement z) {
        return divideByBinomial(1, z);
    }

    /**
     * Divides by X^n − c, for n ≥ 1, in linear time.
     *
     * @param n the divisor's degree
     * @param c what the divisor subtracts from X^n
     * @throws InvalidInputException if n is under 1
     */
    public Division divideByBinomial(long n, FieldElement c) {
        if (n < 1) {
            throw new InvalidInputException("the degree of X^n - c must be at least 1, not " + n);
        }
        return split(map(a -> LongDivision.byBinomial(a, n, Coefficients.requireIn(field, c))), n);
    }

    /**
     * Divides by the polynomial that is zero on exactly the domain: X^n − shift^n.
     *
     * @param domain the points that the values are on
     */
    public Division divideByVanishing(Domain domain) {
        return divideByBinomial(domain.size(), domain.shift().pow(domain.size()));
    }

    /** Returns the formal derivative. */
    public Polynomial derivative() {
        return map(Polynomial::derivativeOf);
    }

    /** Returns the value at a point. One of the two may be over the prime field of the other, and the value is then in the extension. */
    public FieldElement evaluate(FieldElement point) {
        if (coefficients instanceof Coefficients.OnHost host) {
            Field wider = ValuesAtPoints.widerOf(field, point.field());
            FieldElement x = wider.lift(point);
            return host.trimmed().reversed().stream()
                    .reduce(wider.zero(), (sum, next) -> sum.mul(x).add(wider.lift(next)));
        }
        return evaluate(List.of(point)).getFirst();
    }

    /** Returns the value at each point, as {@link #evaluate(FieldElement)} does. The points must be in one field. */
    public List<FieldElement> evaluate(List<FieldElement> points) {
        Field ofPoints = points.isEmpty() ? field : points.getFirst().field();
        points.forEach(point -> Coefficients.requireIn(ofPoints, point));

        if (!(coefficients instanceof Coefficients.OnDevice(FieldVector own))) {
            return coefficients.length() * points.size() <= MAX_HOST_PRODUCTS
                    ? points.stream().map(this::evaluate).toList()
                    : Coefficients.onHost(
                            scope -> evaluate(scope.vector(ofPoints, points)).toList());
        }
        try (FieldVector values = own.scope().tidy(() -> evaluate(own.scope().vector(ofPoints, points)))) {
            return values.toList();
        }
    }

    /**
     * Returns the value at each point, as {@link #evaluate(FieldElement)} does, in the points' scope. A long polynomial at many points takes time
     * n·log² n.
     */
    public FieldVector evaluate(FieldVector points) {
        Scope scope = points.scope();
        return scope.tidy(() -> ValuesAtPoints.values(coefficients.in(scope), points));
    }

    /**
     * Returns the values on a domain or coset of any size, in natural order, in the scope, which must be this
     * polynomial's if it has one.
     *
     * @param domain the points that the values are on
     */
    public FieldVector evaluateOn(Domain domain, Scope scope) {
        long size = domain.size();
        return scope.tidy(() -> {
            FieldVector own = coefficients.in(scope);
            FieldVector reduced = own.length() <= size
                    ? own
                    : LongDivision.byBinomial(
                                    own,
                                    size,
                                    Coefficients.requireIn(field, domain.shift())
                                            .pow(size))
                            .slice(0, size);
            return reduced.pad(size).nttInPlace(domain);
        });
    }

    /** Frees the device memory before its scope does. A host polynomial needs no closing. */
    @Override
    public void close() {
        storage.close();
    }

    /** Returns whether the coefficients are the same, wherever they are kept. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Polynomial that) || !field.equals(that.field) || degree() != that.degree()) {
            return false;
        }
        if (coefficients instanceof Coefficients.OnDevice(FieldVector a)
                && that.coefficients instanceof Coefficients.OnDevice(FieldVector b)
                && a.scope() == b.scope()) {
            long length = degree() + 1;
            return a.slice(0, length).contentEquals(b.slice(0, length));
        }
        return coefficients().equals(that.coefficients());
    }

    @Override
    public int hashCode() {
        return Objects.hash(degree(), coefficient(0));
    }

    /** Returns text such as "3 - 2*X + X^2". Only the lowest terms and the highest are shown, and long numbers are cut. */
    @Override
    public String toString() {
        try {
            return terms();
        } catch (IllegalStateException _) {
            return "closed polynomial over " + field;
        }
    }

    private String terms() {
        long degree = degree();
        StringJoiner terms = new StringJoiner(" + ").setEmptyValue("0");
        for (long power = 0; power <= degree; power++) {
            if (power == SHOWN_TERMS && power < degree) {
                terms.add("...");
                power = degree;
            }
            FieldElement coefficient = coefficient(power);
            if (!coefficient.isZero()) {
                terms.add(TermText.of(coefficient, power));
            }
        }
        return terms.toString().replace("+ -", "- ");
    }

    static FieldVector derivativeOf(FieldVector coefficients) {
        FieldVector upper = coefficients.slice(Math.min(1, coefficients.length()), coefficients.length());
        FieldElement one = upper.field().primeField().one();
        FieldVector exponents = upper.scope().powers(one, one, upper.length()).prefixSums();
        return upper.field().degree() == 1 ? exponents.mulInPlace(upper) : upper.mul(exponents);
    }

    private static Polynomial owning(FieldVector vector) {
        return new Polynomial(vector.field(), new Coefficients.OnDevice(vector));
    }

    private static FieldVector plusScaled(FieldVector a, FieldVector b, FieldElement scalar) {
        if (a.length() == b.length() && (scalar.isOne() || scalar.neg().isOne())) {
            return scalar.isOne() ? a.add(b) : a.sub(b);
        }
        FieldVector sum = a.pad(Math.max(a.length(), b.length()));
        sum.slice(0, b.length()).addScaledInPlace(b, scalar);
        return sum;
    }

    /** The remainder's coefficients come first, and the quotient's after them. */
    private static Division split(Polynomial both, long remainderLength) {
        try (both) {
            long cut = Math.min(remainderLength, both.coefficients.length());
            return new Division(
                    both.map(a -> a.slice(cut, a.length()).copy()),
                    both.map(a -> a.slice(0, cut).copy()));
        }
    }

    private Polynomial become(Polynomial result) {
        keep(result.coefficients);
        return this;
    }

    private void keep(Coefficients next) {
        if (next instanceof Coefficients.OnDevice(FieldVector vector)) {
            storage.replace(vector);
        }
        coefficients = next;
        borrowed = false;
    }

    private Polynomial map(UnaryOperator<FieldVector> operation) {
        return with(zero(field), (a, _) -> operation.apply(a));
    }

    private Polynomial with(Polynomial other, BinaryOperator<FieldVector> operation) {
        if (!field.equals(other.field)) {
            throw new InvalidInputException(
                    "expected a polynomial over " + field + ", but got one over " + other.field);
        }
        return new Polynomial(field, Coefficients.combine(coefficients, other.coefficients, operation));
    }
}
