// Runs before Streamlit's scripts. Canceling "otviz-popstate" hides a press of Back from Streamlit.
addEventListener("popstate", (event) => {
  if (!dispatchEvent(new Event("otviz-popstate", { cancelable: true }))) event.stopImmediatePropagation();
});

// Streamlit drops the query whenever it changes the page, and no event tells of that.
const pushState = history.pushState.bind(history);
history.pushState = (...parameters) => {
  pushState(...parameters);
  dispatchEvent(new Event("otviz-pushstate"));
};
