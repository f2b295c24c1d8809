/**
 * Why a model cannot run, what its download needs, and how either failed. `{cause}` is another whole sentence,
 * `{detail}` is a technical remark in English, and sizes are numbers of megabytes.
 */
export const STATUS = {
  "status.no-provider": "No on-device model can run in this browser.",
  "status.no-answer": "{label} did not answer.",
  "status.disposed": "The on-device assistant was disposed.",
  "status.not-ready": "The on-device model isn't ready: download it first.",
  "status.busy": "The model can't be changed during a reply, a download or a load.",
  "status.continue": "The download has already begun. Continue it to use the model.",
  "status.interrupted":
    "Last time, the page closed while the model was running. The model may be too large for this device.",
  "status.load-failed": "The model couldn't load: {cause}",
  "status.stalled": "It stopped making progress.",
  "status.too-slow": "The on-device model took too long (over {seconds} s).",
  "status.no-code":
    "The assistant's code couldn't load. Check the connection and try again, or reload the page.",
  "status.broken": "{label} can't run on this device: {cause}",
  "status.download-instead": "{cause} Download the on-device model below, then send your message again.",

  "stage.fetching": "Downloading the model…",
  "stage.retrying": "The download was interrupted. Trying again…",
  "stage.converting": "Setting the model up for this device…",
  "stage.starting": "Starting the model…",

  "built-in.missing": "Chrome's built-in model isn't available in this browser.",
  "built-in.broken": "Chrome's built-in model can't run on this device.",
  "built-in.failed": "Chrome's built-in model failed: {detail}",
  "built-in.slow-start": "Chrome's built-in model did not start in time.",
  "built-in.unfinished": "Chrome's built-in model did not finish its answer.",
  "built-in.shared": "The browser downloads its model once, for all sites.",

  "device.insecure": "The on-device model needs a secure (HTTPS) page.",
  "device.old-browser": "The on-device model needs a newer browser.",
  "device.no-storage": "This browser blocks storage for this site, so a model cannot be kept.",
  "device.newer-storage": "The models here were stored by a newer version of this site. Reload the page.",
  "device.no-gpu": "The model needs a GPU, and this browser offers no GPU.",
  "device.no-half-precision": "The model needs a working GPU with shader-f16, and there is none here.",
  "device.memory":
    "The model is too large for this device: it needs about {needed} MB of memory, and the limit is {limit} MB.",
  "device.gpu-buffer":
    "The model is too large for this device: it needs a GPU buffer of {needed} MB, and the limit is {limit} MB.",
  "device.size": "The model is {needed} MB, and this device can run {limit} MB at most.",
  "device.space": "There is too little space: it needs {needed} MB, and {free} MB is free.",
  "device.disk-full": "This device ran out of space. Free some, then try again.",

  "offer.resume": "The download continues where it stopped.",
  "offer.convert": "The model is downloaded, and still has to be set up for this device.",
  "offer.other-file": "The GPU failed, and running the model another way takes another download.",
  "offer.retry-size": "{cause} Trying again starts it ({size} MB).",
  "offer.again": "{cause} The model has to be downloaded again.",

  "download.connection": "The connection to {url} failed.",
  "download.http": "{url} answered with HTTP {status}.",
  "download.missing": "{url} was not found.",
  "download.changed": "{url} changed during the download.",
  "download.wrong-file": "{url} is not the right file: {detail}.",
  "download.no-model": "The hub has no public model {model}.",
  "download.gated": "The hub gives {model} only to people who have signed in.",
  "download.removed": "The model was removed from this device.",

  "model.not-stored": "The model is not on this device: download it first.",
  "model.damaged": "The model has damaged files ({files}).",
  "model.unusable": "This model cannot run: {detail}",
  "model.failed": "There was a technical fault: {detail}",
  "model.unresponsive": "The model's worker stopped responding.",
  "model.unloaded": "The model was unloaded.",

  "brief.page-model": "A small model that was trained to work web pages.",
  "brief.tool-model": "A small model that was trained to call tools.",
  "brief.site": "A model that this site provides.",
  "brief.hub": "A model from Hugging Face.",
};
