//! The pieces that programs with barriers are made of, as [templates](crate::generate::template).
//!
//! Every function has `l` (the work-item's number in its group), `w` (the group's size), `g` (its
//! number in the launch), `far` (an index into `o` that is stray for all but one work-item), the
//! sum `s`, and `u`, which is mostly the same for the whole group. Of the buffers, `x` is only read,
//! `e` is short and only ever gets 5, a work-item keeps to its own element of `o`, and `t` (local)
//! and `m` (global) are shared. `@` is a new name, and `$B` is a barrier.

pub const PRELUDE: &str = "typedef struct { uint a; uchar b; uint2 v; } Small;
    typedef struct { uint n; uint w[40]; } Large;
    typedef struct { uint *p; global uint *q; global const int *r; } Links;
    int item(void) { return get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); }
    int group(void) { return get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)); }
    void mix(uint *p, uint v) { *p = *p * 3 + v; }
    uint sum(Small v) { return v.a + v.b + v.v.y; }";

/// How each function begins.
pub const OPENING: &str = "int w = get_local_size(0) * get_local_size(1) * get_local_size(2);
    int l = <{item() | get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2))}>;
    int g = group() * w + l, u = <{n | 1 | x[0] | group()}>;
    int first = l < 1, late = l % 4 > 1;
    <{int | uint}> far = <{(l == n / 4 ? 0 : 600) + g | g + 600 * x[l]}>;";

/// What fills the holes that need no knowledge of the program.
pub fn rule(name: &str) -> &'static str {
    match name {
        "same" => {
            "<{n % 3 | x[0] | 2 | group() | (n & 1) | (u & 3) | (u & 1) | x[u & 1] | (int)get_num_groups($axis)}>"
        }
        "own" => {
            "<{l % 3 | x[l] | (l & 1) | (int)(s % 3) | (int)get_local_id($axis) / 2 % 3 | (l < n)}>"
        }
        "axis" => "<{0 | 0 | 1 | 2 | $dimension}>",
        "id" => {
            "(uint)get_<{local_id | local_id | global_id | global_id | group_id | global_size | local_size | num_groups | global_offset}>($axis)"
        }
        "value" => "<{s | l | g | n | u | $id | $id | x[l] | item() | get_work_dim() | 7}>",
        "other" => "<{(l + <{1 | 2 | 3}>) % w | w - 1 - l | w - 1 - l | 0 | l}>",
        "one" => "l == <{0 | 0 | w - 1 | n % w | w / 2}>",
        // Work-items picked out by a bound, which may be negative, or beyond the group.
        "region" => {
            "<{$index <{< | < | < | <= | == | == | > | >= | !=}> $bound | $bound <{> | >= | ==}> $index | first | late | $index < $bound && $index <{> | !=}> $bound}>"
        }
        "index" => {
            "<{l | l | (uint)l | get_local_id(0) | (int)get_local_id(0) | (uint)get_local_id(0) | (int)get_local_id($axis) | (char)get_local_id(0) | (int)get_local_id(0) <{+ 1 | - 2 | * 2 | + 2147483646}> | get_local_id(0) - 1 | get_global_id(0) | (int)get_global_id(0)}>"
        }
        "bound" => {
            "<{n | n | u | u | n - 3 | (uint)(n - 3) | (long)n - 3 | -1 | 0 | 1 | w / 2 | w | w + 1 | x[1] - 2 | get_local_size(0) - 1 | n + 4294967296 | INT_MAX | INT_MIN}>"
        }
        // Loops that an optimiser removes, or that it leaves.
        "once" => "for (int c = 0; c < <{1 | 1 | 1 | 1 | 0 | 2}>; c++)",
        "spin" => {
            "<{ | $once | for (int j = 0; j < n; j++) | for (int j = 0; j < n; j++) $once | for (int j = 0; j < n; j++) $once | $once for (int j = 0; j < $same; j++)}>"
        }
        "store" => {
            "<{o[far] = s; | o[far] += s; | o[g] += s; | e[x[l] * 3] = 5; | if (x[l] < 3) o[far] += s;}>"
        }
        _ => panic!("no rule fills `${name}`"),
    }
}

/// Ways to pass values between work-items. Each ends with a barrier, so none races with the next.
pub const EXCHANGES: &[&str] = &[
    "<{t[l] = s; | t[l] += s; | atomic_add(&t[0], s); | atomic_max(&t[x[l] % w], s);}>
    $B
    s = s * <{3 | 5 | 7}> + t[<{$other | l + <{1 | 2 | 3}>}>];
    $B",
    "m[g] <{= | +=}> s;
    $B
    s = s * 3 + m[g - l + $other];
    $B",
    // What was loaded is overwritten before it is used.
    "t[l] = x[l] + <{0 | 0 | 1 | 2}>;
    $B
    uint @ = t[<{l | $other}>];
    <{ | if (@ >= 4) $leave}>
    $B
    t[l] = <{77 | s}>;
    $B
    <{e[@] = 5; | e[@] = 5; | s = s * 3 + x[@]; | s += @;}>
    s += t[$other];
    $B",
    "uint @ = m[g - l + $other];
    $B
    m[g] = s + 77;
    <{$B | }>
    <{e[@] = 5; | s = s * 3 + @;}>
    $B",
    // The address is the same for all, but the value is not the same for long.
    "if ($one) t[0] = s;
    $B
    u = t[0] & 3;
    $B
    <{ | if ($one) t[0] = 9;}>
    s += u;
    $B",
    "if ($one) {
    <{t[0] | m[g - l]}> = s;
    s = s * 3 + t[0] + m[g - l];
    t[0] += 5;
    s = s * 3 + t[0];
    }
    $B
    s += <{t[0] | m[g - l]}>;
    $B",
    "t[l] = s;
    s = s * 3 + (l == 0 ? t[0] : 1);
    $B
    if ($one) for (int i = 1; i < w && i < 9; i++) t[0] += t[i];
    $B
    s += t[0];
    $B",
    // A loop whose bound is in memory, and changes there.
    "if ($one) t[0] = $amount + 1;
    $B
    for (int @ = 0; @ < t[0]; @++) {
    s = s * 3 + t[0];
    $B
    if ($one) t[0]--;
    $B
    }
    $B",
    "int @ = 0;
    do {
    $B
    if ($one) t[0] = 0;
    $B
    if (@++ < $own) t[0] = 1;
    s += @;
    $B
    } while (t[0]);
    $B",
    "t[l] = s;
    $B
    for (<{int | uint}> @ = min(w / 2, 4); @ > 0; @ <{/= 2 | >>= 1}>) {
    if (l < @) t[l] += t[l + @];
    $B
    }
    s += t[0];
    $B",
    "local uint *@ = t + l;
    *@ = s;
    $B
    @ += $other - l;
    <{$B | }>
    s = s * 3 + *@;
    $B",
];

/// The same, through the kernel's `local` variables.
pub const KERNEL_EXCHANGES: &[&str] = &[
    "<{if ($one) count = 0; | }>
    $B
    if ($region) <{atomic_inc(&count) | atomic_add(&count, s) | atomic_or(&count, l)}>;
    $B
    s = s * 3 + count;
    $B",
    "if ($one) count = s;
    if (l < 4) few[l] = s;
    $B
    s = s * 3 + count + few[<{l | l & 3 | u | x[l]}>];
    $B",
];

/// What a work-item does alone. CPU drivers have been seen to lose branches such as these.
pub const BUSINESS: &[&str] = &[
    "if (<{$region | g < n | 1}>) $spin <{$store | o[g] += s + x[n & 1];}>",
    "if ($region) s = s * 3 + $value;<{ |  else s += 11;}>",
    "if ($region) {
    $store
    <{u--; | s += u; | s += u; | s ^= $value;}>
    }",
    "$B
    if (<{n > 1 | n > 1 | $same | $region}>) {
    $spin s = s * s + 1;
    <{o[far] = s; | $store}>
    } else {
    <{o[far] = 5; | $store}>
    }",
    "s = s * 3 + $value;",
    "<{u = $same; | u++; | u += n; | n ^= 1; | n++;}>",
    // One variable serves first for what differs between work-items, and then for what does not.
    "u = $own;
    <{$B | }>
    s = s * 3 + u;
    u = <{n | 2 | x[0]}>;",
];

/// A private variable that lives across barriers.
pub struct Carried {
    pub declaration: &'static str,
    pub change: &'static str,
    pub read: &'static str,
}

const fn carried(declaration: &'static str, change: &'static str, read: &'static str) -> Carried {
    Carried {
        declaration,
        change,
        read,
    }
}

pub const CARRIED: &[Carried] = &[
    carried(
        "<{uchar | short | uint | ulong}> @<{ = $value | }>;",
        "<{@ += $value; | @ = $same; | if ($region) @++;}>",
        "@",
    ),
    // These could be worked out again after a barrier, if nothing that they came from has changed.
    carried(
        "uint @ = $id * 2 + <{n | u | 1}>;",
        "<{n++; | u++; | @ += 3; | if ($region) @ = n;}>",
        "@",
    ),
    carried(
        "int @ = <{x[0] | x[l] | n | o[g]}>;",
        "<{o[g] += 3; | @ = l; | @ = n + 1; | for (int i = 0; i < $own; i++) @++;}>",
        "@",
    ),
    carried(
        "<{float | double}> @ = <{l | n}> * 0.5f;",
        "@ <{+= l | *= 2 | -= 1.25f}>;",
        "(int)(@ * 4)",
    ),
    carried(
        "uint3 @ = (uint3)(l, n, s);",
        "<{@.zx += (uint2)(s, 1); | @ = @.yzx; | @[$own] = s;}>",
        "<{@.x + 3 * @.z | @[$amount]}>",
    ),
    carried(
        "uint @[3]<{ = {1, s, n} | }>;",
        "<{@[$amount] += $value; | mix(@ + $amount, s);}>",
        "@[$amount]",
    ),
    carried(
        "uint @[<{70 | 300}>];",
        "@[<{l | l % 3 | 69 | $amount}>] += $value;",
        "@[<{l | 69 | $amount}>]",
    ),
    carried("uint @ = $value;", "mix(&@, $value);", "@"),
    carried(
        "Small @ = {s, 3, (uint2)(n, l)};",
        "<{@.b += l; | mix(&@.a, $value); | @.v = @.v.yx;}>",
        "<{sum(@) | @.a + @.v.x}>",
    ),
    carried(
        "Large @, @b;",
        "<{@.w[$amount] += $value; | mix(&@.n, s); | @b = @;}>",
        "@.n + @.w[$amount] + @b.w[$amount]",
    ),
    carried(
        "uint @a[4] = {l, 2, s, 4}, @b = n, *@ = @a + (l & 3);",
        "<{*@ += $value; | @ = $region ? &@b : @a; | @++; | @a[1] += l;}>",
        "*@ + @b",
    ),
    carried(
        "global const int *@ = x + <{l | 0}>;",
        "<{@ += $amount; | @ = x + l;}>",
        "*@",
    ),
    carried(
        "uint @b = l; Links @ = {&@b, o + <{g | far}>, x};",
        "<{*@.p += s; | *@.q += s; | @.r += $amount; | @.p = &s;}>",
        "@b + *@.p + *@.r",
    ),
];
