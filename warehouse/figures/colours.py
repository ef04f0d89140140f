"""Each fabric's colour, on a page and on paper."""

# From Okabe and Ito's palette for colour-blind readers; each stands out on white and on near-black.
_NAMED = {"infiniband": "#D55E00", "ethernet": "#1F83C6", "nvlink": "#009E73"}
ON_SCREEN = _NAMED | {"ualink": "#C56A9C", "either": "#858B94", "other": "#9A8542"}
ON_PAPER = _NAMED | {"either": "#A3A8B0", "other": "#5B6FA8"}
