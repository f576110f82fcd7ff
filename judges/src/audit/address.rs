//! Takes declarations, addresses and guards apart.

use super::dialect::Parsed;
use super::flow::{Flow, is_row};
use lang_c::ast::*;
use lang_c::span::{Node, Span};
use lang_c::visit::{self, Visit};
use std::collections::HashSet;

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

pub fn identifier(expr: &Expr) -> Option<&str> {
    match &expr.node {
        Expression::Identifier(name) => Some(&name.node.name),
        _ => None,
    }
}

pub fn name_of(declarator: &Declarator) -> &str {
    match &declarator.kind.node {
        DeclaratorKind::Identifier(name) => &name.node.name,
        _ => "",
    }
}

/// The length of the array that is declared, if it is one.
pub fn length_of(declarator: &Declarator) -> Option<u64> {
    match &declarator.derived.last()?.node {
        DerivedDeclarator::Array(array)
            if let ArraySize::VariableExpression(length) = &array.node.size =>
        {
            constant(length)
        }
        _ => None,
    }
}

/// The variable, row or result that an expression assigns, or whose address it takes.
pub fn changed_by(expr: &Expression) -> Option<&str> {
    use UnaryOperator::*;
    let place = match expr {
        Expression::BinaryOperator(it)
            if format!("{:?}", it.node.operator.node).starts_with("Assign") =>
        {
            &it.node.lhs
        }
        Expression::UnaryOperator(it)
            if matches!(
                it.node.operator.node,
                Address | PreIncrement | PostIncrement | PreDecrement | PostDecrement
            ) =>
        {
            &it.node.operand
        }
        _ => return None,
    };
    identifier(match &place.node {
        Expression::UnaryOperator(it) => &it.node.operand,
        Expression::Member(it) if it.node.operator.node == MemberOperator::Direct => {
            &it.node.expression
        }
        _ => operands(place, BinaryOperator::Index)
            .filter(|(array, _)| identifier(array).is_some_and(is_row))
            .map_or(place, |(row, _)| row),
    })
}

/// All that is [changed by](changed_by) anything in a statement.
pub fn assigned_in(statement: &Node<Statement>) -> HashSet<&str> {
    struct Names<'a>(HashSet<&'a str>);
    impl<'a> Visit<'a> for Names<'a> {
        fn visit_expression(&mut self, expr: &'a Expression, span: &'a Span) {
            self.0.extend(changed_by(expr));
            visit::visit_expression(self, expr, span);
        }
    }
    let mut names = Names(HashSet::new());
    names.visit_statement(&statement.node, &statement.span);
    names.0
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
}

impl Flow<'_> {
    /// The address of `pointer[subscript]`, or of `*pointer`.
    pub fn address<'a>(
        &self,
        pointer: &'a Expr,
        subscript: Option<&'a Expr>,
    ) -> Option<Address<'a>> {
        let width = self.width(pointer)?;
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
