package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EvalCommandTest extends CommandTestBase {
    @BeforeEach
    void writeColumns() throws IOException {
        write("a", "1\n2\n3\n4\n");
        write("b", "10\n20\n30\n40\n");
        write("short", "1\n2\n3\n");
    }

    @Test
    void eachRowIsEvaluated() {
        assertEquals(List.of(46, 195, 370, 611), values("-a*b[-1]+c*(a^2+1) a=@a b=@b --set c=43"));
    }

    @Test
    void xIsTheRootOfUnityUnlessItHasAValue() {
        assertEquals(List.of(2, 1, 4, 3), values("a+x^2 a=@a"));
        assertEquals(List.of(11, 22, 33, 44), values("a+x a=@a x=@b"));
        assertFails(2, "root of unity", "eval --field babybear a*x a=@short");
    }

    @Test
    void standardInputCanServeTwoNames() {
        standardInput = "5\n6\n";
        assertEquals(List.of(25, 36), values("a*b a=- b=-"));
    }

    @Test
    void mistakesAreNamed() throws IOException {
        assertFails(2, "position 3", "eval --field babybear a+*b a=@a b=@b");
        assertFails(2, "'b' has no value", "eval --field babybear a+b a=@missing");
        assertFails(2, "no name 'b'", "eval --field babybear a a=@a b=@b");
        assertFails(2, "given twice", "eval --field babybear a a=@a --set a=1");
        assertFails(2, "NAME=FILE", "eval --field babybear a @a");
        assertFails(2, "'a' has 4 rows, and 'b' has 3", "eval --field babybear a+b a=@a b=@short");
        assertFails(2, "--set c", "eval --field babybear a+c a=@a --set c=two");
        assertEquals(2, run("eval --field babybear a+1 a=@a -o @a").status());
        assertEquals("1\n2\n3\n4\n", read("a"));
    }

    private List<Integer> values(String arguments) {
        return output("eval --field babybear " + arguments)
                .lines()
                .map(Integer::decode)
                .toList();
    }
}
