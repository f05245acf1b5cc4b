/* global element */
/* exported Axis */
"use strict";

/** So many labels fit on a phone. */
const MOST_MARKS = 6;

/** The seconds under the timeline's lanes, and the time under the pointer. */
class Axis {
  /** @param {HTMLElement} tracks which is to hold the `parts` */
  constructor(tracks) {
    this.marks = element("div", { id: "axis" });
    this.moment = element("div", { id: "moment", hidden: true }, element("span", {}));
    this.parts = [this.marks, this.moment];
    tracks.addEventListener("pointerleave", () => { this.moment.hidden = true; });
    tracks.addEventListener("pointermove", ({ clientX }) => {
      const { left, width } = tracks.getBoundingClientRect();
      this.point(Math.min(1, Math.max(0, (clientX - left) / width)));
    });
  }

  /**
   * @param {number} from in seconds
   * @param {number} to
   */
  show(from, to) {
    const length = to - from;
    this.marks.replaceChildren();
    if (length <= 0) return;
    const least = length / MOST_MARKS;
    const power = Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((digit) => digit * 10 ** power).find((each) => each >= least);
    Object.assign(this, { from, length, decimals: Math.max(0, 1 - power) });
    // The last label needs room to its right.
    for (let index = Math.ceil(from / step); (index + 0.5) * step <= to; index++) {
      const mark = this.marks.appendChild(element("span", {}, `${+(index * step).toFixed(this.decimals)} s`));
      mark.style.left = `${(100 * (index * step - from)) / length}%`;
    }
  }

  point(share) {
    const { moment } = this;
    Object.assign(moment, { hidden: false, className: share > 0.5 ? "late" : "" });
    moment.style.left = `${100 * share}%`;
    moment.firstChild.textContent = `${(this.from + share * this.length).toFixed(this.decimals)} s`;
  }
}
