// A worker, because browsers slow a hidden page's own timers to one tick a minute.
setInterval(() => postMessage("tick"), 1000);
