/**
 * An assertion of the suite that we fail on purpose. docs/conformance.md gives the reasons.
 *
 * @typedef {object} Deviation
 * @property {string} page the page's path below `conformance/`
 * @property {string} assertion a part of the message with which the assertion fails
 * @property {boolean} [strictOnly] whether it passes in relaxed mode
 */

/** @type {Deviation[]} */
export const deviations = [];
