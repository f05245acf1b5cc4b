/* exported element */
"use strict";

/**
 * Strings among the children become text nodes, so no name is ever read as markup.
 * @param {string} tag
 * @param {Object} properties
 * @param {...(Node|string)} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
