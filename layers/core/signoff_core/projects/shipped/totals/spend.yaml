by: [cost_centre]
period: quarter
