//! Short programs that each lean on one kind of inference, as [templates](crate::generate::template).
//!
//! `$touch` is an access at the index `at`. What an analysis believes of a value shows only where
//! the value leaves that range, so the indices add, subtract and compare values in both directions.

use super::statement::touch;
use super::{Buffer, Writer};
use crate::generate::template::fill;

const PROBES: [&str; 10] = [
    // One operator, on a range that may straddle zero.
    "for (<{int | int | int | long | short}> i = <{0 | 0 | 1 | -2 | -3}>; i < <{3 | 5 | (n & 7)}>; i++) {
    long at = <{ | 9 - | 2 + | 6 +}> (<{i | i | (i + m) | (m - i) | (uint)i}> <{<{* | / | % | & | ^ | +}> $operand | <{<< | >> | >>}> $count}>);
    $touch
    }",
    // A value that follows a loop's counter, unless a jump or a condition comes between.
    "<{int | int | uint}> i = 0, j = <{0 | 0 | 1 | 8 | m}>;
    for (; i < <{n | (n & 7) | 5}>; i++) {
    $jump
    $step
    $jump
    long at = $mixture;
    $touch
    }",
    "<{int | int | uint}> i = 0, j = <{0 | 0 | 1 | 8 | m}>;
    for (; i < <{n | (n & 7) | 5}>; i++) {
    $jump
    $step
    <{$jump | if ($test) break;}>
    }
    long at = $mixture;
    $touch",
    // A value that depends on the way through a switch.
    "int i = n & 3, j = <{0 | 2 | (m & 3)}>;
    switch (<{i | x[me & 7] & 3}>) {
    case 0: $step <{ |  | break;}>
    <{case 1 | default}>: <{ | $step}> <{ |  | break;}>
    case 2: {
    long at = <{j | j | $mixture}>;
    $touch
    }
    }",
    // A value from a table, which is zero if the table is missed.
    "int i = <{n | m | x[me & 7]}>;
    long at = <{$table[i] | $table[i] - <{1 | 2 | 3}> | 9 - $table[i] | $table[i & 3] - 2 | $table[i] + m}>;
    $touch",
    // The same, from a private table that may have been changed.
    "int i = <{n | m | x[me & 7]}>, t[4] = {2, <{1 | 3}>, 4<{, 3 | }>};
    <{ |  | t[m & 3] = <{9 | n | -1}>; | if (n > 3) t[1] += 6; | $helper(t + (m & 3)); | ((char *)t)[m & 15] = 9; | { int *p = n & 1 ? t : &i; *p = 8; }}>
    long at = <{t[i] | t[i & 3] | t[i & 3] | t[i] - 1 | 4 - t[i & 3]}>;
    $touch",
    // A flag that a loop sets, and that is tested after it.
    "int at = <{x[me & 7] | x[me & 7] | x[me & 7] - 1}>, j = 0, done = <{0 | 0 | 1 | at < m}>;
    for (int i = 0; i < (n & 3); i++) {
    <{ | done = 0; | done = 1;}>
    $jump
    <{done = $inside; | if ($inside) done = 1; | if (!($inside)) done = 0;}>
    $jump
    <{ |  |  | at++; | m--; | if ($test) done = 1;}>
    }
    if (<{done | done | !done}>) $touch",
    // The same in a loop that tests at its end.
    "int at = <{x[me & 7] | x[me & 7] | x[me & 7] - 1}>, j = 0, i = 0, done = 0;
    do {
    <{done = $inside; | done = !($inside); | done = 1; | if ($inside) done = 1;}>
    i++;
    } while (<{done | !done | $inside | $inside}> && i < 2);
    if (<{done | done | !done}>) $touch",
    // A flag that `continue` leaves as it was.
    "int at = x[me & 7], done = 0;
    for (int i = 0; i < 1 + (n & 1); i++) {
    done = <{1 | 1 | 0}>;
    if (<{i == 0 | i == (n & 1) | x[i & 7] > 1}>) continue;
    done = $inside;
    }
    if (done) $touch",
    // The steps of a reduction.
    "int l = <{x[me & 7] & 7 | (int)me | x[me & 7] & 15}>;
    for (int j = 1; j < <{8 | 6 | (n & 15)}>; j *= 2) {
    long at = l + <{j | j | 2 * j}>;
    if (l % (<{2 | 2 | 1 | 3}> * j) == <{0 | 0 | 1}>) $touch
    }",
];

fn rule(name: &str) -> &'static str {
    match name {
        "operand" => "<{2 | 3 | -2 | m | u | (i - 1) | (2 - i) | (i + m)}>",
        "count" => "<{1 | 2 | 31 | 32 | 33 | 65 | m | i | (i + 31)}>",
        "test" => "<{i == 1 | i == m | i & 1 | x[i & 7] > 3 | j > 2}>",
        "inside" => "<{at < m | at < m | at <= m | at < 4 | at < m + i | (uint)at < u}>",
        "jump" => "<{ |  | if ($test) continue; | if ($test) break;}>",
        "step" => {
            "<{j++; | j++; | j++; | j--; | j += 2; | j += m; | if ($test) j++; | for (int c = 0; c < 2; c++) j++; | j = (j + 1) % 5; | j ^= 3; | j *= 2; | j >>= 1; | j = 7;}>"
        }
        "mixture" => {
            "<{j | (long)j - i | (long)j - i | (long)i - j | (long)i - j | (long)i + j | 8L - j}>"
        }
        _ => panic!("no rule fills `${name}`"),
    }
}

impl Writer<'_> {
    pub(super) fn probe(&mut self, buffer: &Buffer) {
        let probe = self.dice.pick(&PROBES);
        let text = self.expand(probe, buffer);
        self.text.lines(&format!("{{\n{text}\n}}"));
    }

    fn expand(&mut self, template: &str, buffer: &Buffer) -> String {
        fill(&self.dice.choose(template), |hole| match hole {
            "touch" => touch(buffer, &format!("{}[at]", buffer.name)),
            "helper" => {
                let name = self.name('f');
                self.helpers
                    .line(format!("void {name}(int *p) {{ *p = 8; }}"));
                name
            }
            "table" => {
                let name = self.name('c');
                let entries = [0; 4].map(|_| self.dice.between(2, 7).to_string());
                self.helpers.line(format!(
                    "constant int {name}[4] = {{{}}};",
                    entries.join(", ")
                ));
                name
            }
            _ => self.expand(rule(hole), buffer),
        })
    }
}
