//! Takes addresses and guards apart.

use super::dialect::{Parsed, size_of};
use lang_c::ast::{BinaryOperator, Constant, Expression, IntegerBase};
use lang_c::span::Node;

pub type Expr = Node<Expression>;

/// An access of `width` bytes at `base + index * stride + displacement`.
pub struct Address<'a> {
    pub base: &'a Expr,
    pub index: Option<&'a Expr>,
    pub stride: u64,
    pub displacement: u64,
    pub width: u64,
}

/// An expression without the casts around it.
pub fn bare(mut expr: &Expr) -> &Expr {
    while let Expression::Cast(cast) = &expr.node {
        expr = &cast.node.expression;
    }
    expr
}

pub fn constant(expr: &Expr) -> Option<u64> {
    let Expression::Constant(constant) = &bare(expr).node else {
        return None;
    };
    let Constant::Integer(integer) = &constant.node else {
        return None;
    };
    u64::from_str_radix(
        &integer.number,
        if integer.base == IntegerBase::Hexadecimal {
            16
        } else {
            10
        },
    )
    .ok()
}

pub fn operands(expr: &Expr, operator: BinaryOperator) -> Option<(&Expr, &Expr)> {
    let Expression::BinaryOperator(binary) = &expr.node else {
        return None;
    };
    (binary.node.operator.node == operator).then_some((&*binary.node.lhs, &*binary.node.rhs))
}

/// The operands of a chain of one operator.
pub fn chain(expr: &Expr, operator: BinaryOperator) -> Vec<&Expr> {
    match operands(expr, operator.clone()) {
        Some((left, right)) => [chain(left, operator.clone()), chain(right, operator)].concat(),
        None => vec![expr],
    }
}

impl Parsed {
    /// An expression's text, without casts around it, blanks or parentheses.
    pub fn spelling(&self, expr: &Expr) -> String {
        self.text(bare(expr).span).replace([' ', '(', ')'], "")
    }

    /// The address of `pointer[subscript]`, or of `*pointer`. The pointer must be a cast, which says
    /// how wide the access is.
    pub fn address<'a>(
        &self,
        pointer: &'a Expr,
        subscript: Option<&'a Expr>,
    ) -> Option<Address<'a>> {
        let Expression::Cast(cast) = &pointer.node else {
            return None;
        };
        let width = self
            .text(cast.node.type_name.span)
            .split([' ', '*'])
            .find_map(size_of)?;
        let mut terms = chain(bare(pointer), BinaryOperator::Plus).into_iter();
        let mut address = Address {
            base: bare(terms.next()?),
            index: None,
            stride: 0,
            displacement: 0,
            width,
        };
        let scaled = |term: &'a Expr| match operands(term, BinaryOperator::Multiply) {
            Some((index, stride)) => constant(stride).map_or((term, 1), |stride| (index, stride)),
            None => (term, 1),
        };
        for (term, stride) in terms
            .map(scaled)
            .chain(subscript.map(|subscript| (subscript, width)))
        {
            match constant(term) {
                Some(value) => {
                    address.displacement = address
                        .displacement
                        .saturating_add(value.saturating_mul(stride))
                }
                None if address.index.is_none() => {
                    (address.index, address.stride) = (Some(term), stride)
                }
                None => return None,
            }
        }
        Some(address)
    }
}
