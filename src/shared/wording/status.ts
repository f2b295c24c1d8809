/** Why a model cannot run, what its download needs, and how either failed. */
export const STATUS = {
  "status.no-provider": "No on-device model can run in this browser.",
};
