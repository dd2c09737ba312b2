"""Development only: draws and plays carrom boards, trains the nets and makes the sample videos."""
