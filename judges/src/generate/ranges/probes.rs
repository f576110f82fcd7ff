//! Short programs that each lean on one kind of inference, as [templates](crate::generate::template).
//!
//! `$touch` is an access at the index `at`. What an analysis believes of a value shows only where
//! the value leaves that range, so the indices add, subtract and compare values in both directions.

use super::statement::touch;
use super::{Buffer, Writer};
use crate::generate::template::fill;

const PROBES: [&str; 5] = [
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
];

fn rule(name: &str) -> &'static str {
    match name {
        "operand" => "<{2 | 3 | -2 | m | u | (i - 1) | (2 - i) | (i + m)}>",
        "count" => "<{1 | 2 | 31 | 32 | 33 | 65 | m | i | (i + 31)}>",
        "test" => "<{i == 1 | i == m | i & 1 | x[i & 7] > 3 | j > 2}>",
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
