// The sections of a lesson. Other pages have only section 0.

const TOLERANCE_PX = 4;

// A scene's section stays at the top while the figures above it load, until the user scrolls.
let pinned = null;

const getScroller = () => document.querySelector(".stMain");
const getContent = () => document.querySelector(".stMainBlockContainer");
const listHeadings = () => [...document.querySelectorAll(".otviz-section")];

/** The section that the user has scrolled to, or that a scene has opened. */
export function findSectionInView() {
  if (pinned?.path === location.pathname) return pinned.section;
  return listHeadings().filter((heading) => heading.getBoundingClientRect().top < innerHeight / 2).length;
}

export function scrollToSection(section) {
  pinned?.releaseSection();
  const [scroller, content, path] = [getScroller(), getContent(), location.pathname];
  let [alignedTop, alignedHeight] = [0, 0];

  function alignSection() {
    if (location.pathname !== path) return releaseSection();
    if (section) listHeadings()[section - 1]?.scrollIntoView();
    else scroller.scrollTo(0, 0);
    [alignedTop, alignedHeight] = [scroller.scrollTop, scroller.scrollHeight];
  }

  // A change of height scrolls too, and that is not the user's doing.
  function handleScroll() {
    if (scroller.scrollHeight !== alignedHeight) alignSection();
    else if (Math.abs(scroller.scrollTop - alignedTop) > TOLERANCE_PX) releaseSection();
  }

  function releaseSection() {
    observer.disconnect();
    scroller.removeEventListener("scroll", handleScroll);
    pinned = null;
  }

  const observer = new ResizeObserver(alignSection);
  pinned = { section, path, releaseSection };
  observer.observe(content);
  scroller.addEventListener("scroll", handleScroll);
  alignSection();
}
